#include "files/settle_blocks.h"

#include <stdlib.h>
#include <string.h>

#include "container/foreign_blocks.h"
#include "container/set_facts.h"
#include "files/read_sheet.h"
#include "tags/cue_block.h"

// ---- A part of the audio ----

static bool is_not_sheet(void *found, struct tag tag) {
    const bool is_sheet = tag_begins_with(tag, CUE_SHEET_TAG);
    *(bool *)found |= is_sheet;
    return !is_sheet;
}

// Removes what is true only of the whole input. The tracks of a split hold what its sheet says, and
// are the same album.
static bool drop_for_part(struct conversion *conversion, struct input_facts *facts,
                          struct failure *failure) {
    struct block_list *list = &facts->blocks;
    const bool is_track = conversion->errand->track;
    bool had_sheet = false, had_foreign = false;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct block block = list->blocks[i];
        had_sheet |= block.type == BLOCK_CUESHEET;
        had_foreign |= block_is_foreign(&block);
        if (block.type == BLOCK_CUESHEET || block_is_foreign(&block))
            free(block.body);
        else
            list->blocks[kept++] = block;
    }
    list->count = kept;
    if (!block_list_filter_tags(list, is_not_sheet, &had_sheet, failure))
        return false;
    facts->metadata_left_behind |= had_foreign;
    if (had_foreign || (had_sheet && !is_track))
        warnings_add(
            &conversion->warnings,
            "a cue sheet or foreign metadata is left behind: it describes the whole audio");
    return gain_tags_remove(list, is_track ? GAIN_OF_TRACK : GAIN_OF_ANY, failure);
}

// ---- A track ----

static bool has_value(struct tag_array tags, struct tag tag) {
    const struct tag_parts wanted = tag_split(tag);
    for (size_t i = 0; i < tags.count; i++) {
        const struct tag_parts held = tag_split(tags.tags[i]);
        if (held.value_bytes == wanted.value_bytes &&
            memcmp(held.value, wanted.value, held.value_bytes) == 0)
            return true;
    }
    return false;
}

// An image's TITLE is often the sheet's album, and is then not lost when a track's replaces it.
static bool would_lose_text(struct tag_array of_image, struct tag_array of_sheet) {
    tag_array_sort_by_name(of_sheet);
    for (size_t i = 0; i < of_image.count; i++) {
        const struct tag tag = of_image.tags[i];
        if (tag_array_has_name(of_sheet, tag) && !has_value(of_sheet, tag) &&
            !tag_begins_with(tag, "TRACK") && !tag_begins_with(tag, "REPLAYGAIN_"))
            return true;
    }
    return false;
}

static bool apply_sheet_tags(const struct cut *cut, struct input_facts *facts,
                             struct failure *failure) {
    struct tag_array of_image = {0}, of_sheet = {0};
    const bool ok = block_list_get_tags(&facts->blocks, &of_image, failure) &&
                    block_list_get_tags(&cut->tags, &of_sheet, failure);
    facts->metadata_left_behind |= ok && would_lose_text(of_image, of_sheet);
    free(of_image.tags);
    free(of_sheet.tags);
    return ok && block_list_apply(&facts->blocks, &cut->tags, &(bool){false}, failure);
}

// ---- The whole ----

static bool embed_sheet(const struct conversion *conversion, struct input_facts *facts,
                        bool *changed, struct failure *failure) {
    const uint64_t samples = conversion->range.samples;
    if (samples == FLACUDA_UNKNOWN_LENGTH)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "a cue sheet needs audio of known length");
    struct block_list fresh = {0};
    bool ok =
        cue_block_store(&conversion->run->given_sheet, facts->format, samples, &fresh, failure);
    const struct block *held = block_list_find(&facts->blocks, BLOCK_CUESHEET);
    if (ok && !(held && blocks_equal(held, fresh.blocks))) {
        *changed = true;
        if (held)
            block_list_remove(&facts->blocks, (size_t)(held - facts->blocks.blocks));
        ok = block_list_add(&facts->blocks, BLOCK_CUESHEET, fresh.blocks->body, fresh.blocks->bytes,
                            failure);
    }
    block_list_free(&fresh);
    return ok;
}

bool settle_gain(const struct conversion *conversion, struct input *input, bool *changed,
                 struct failure *failure) {
    return !conversion->has_gain ||
           gain_tags_set(&input_facts(input)->blocks, conversion->track_gain,
                         conversion->album_gain, changed, failure);
}

bool settle_blocks(struct conversion *conversion, struct input *input, bool *changed,
                   struct failure *failure) {
    const struct file_run *run = conversion->run;
    const struct track *track = conversion->errand->track;
    struct input_facts *facts = input_facts(input);
    bool was_mended = facts->text_was_converted;
    if (!facts_check_mask_tags(input, &was_mended, failure) ||
        (conversion->range.is_partial && !drop_for_part(conversion, facts, failure)) ||
        (track && !apply_sheet_tags(track->cut, facts, failure)) ||
        !block_list_apply(&facts->blocks, &run->given_blocks, changed, failure))
        return false;
    *changed |= was_mended;
    // An earlier output has a gain of its own, and is not held to the input's.
    if (conversion->resumes && run_has(run, FLACUDA_REPLAY_GAIN) &&
        !gain_tags_remove(&facts->blocks, GAIN_OF_ANY, failure))
        return false;
    return (!run->options.cue_sheet || embed_sheet(conversion, facts, changed, failure)) &&
           settle_gain(conversion, input, changed, failure);
}
