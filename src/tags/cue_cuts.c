#include "tags/cue_cuts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/portable.h"

struct cutter {
    const struct cue_sheet *sheet;
    uint32_t sample_rate;
    const uint64_t *lengths;
    struct cuts *cuts;
    struct failure *failure;
};

static uint64_t start_of_file(const struct cutter *cutter, size_t file) {
    uint64_t start = 0;
    for (size_t i = 0; i < file; i++)
        start += cutter->lengths[i];
    return start;
}

// A data track's time may lie past the end of an image that was ripped without it.
static uint64_t place_of(const struct cutter *cutter, const struct cue_index *index) {
    return start_of_file(cutter, index->file) +
           LESSER(cue_sample(index, cutter->sample_rate), cutter->lengths[index->file]);
}

// Where the first track from this one on begins; or else the end of the audio.
static uint64_t next_start(const struct cutter *cutter, size_t track) {
    const struct cue_sheet *sheet = cutter->sheet;
    for (; track < sheet->track_count; track++) {
        const struct cue_index *index = cue_find_index(&sheet->tracks[track], 1);
        if (index)
            return place_of(cutter, index);
    }
    return start_of_file(cutter, sheet->file_count);
}

static bool add_number(struct cutter *cutter, struct cut *cut, const char *name, uint64_t number) {
    char value[24];
    snprintf(value, sizeof value, "%" PRIu64, number);
    return cue_add_tag(&cut->tags, name, value, cutter->failure);
}

static unsigned last_audio_number(const struct cue_sheet *sheet) {
    const struct cue_track *track = &sheet->tracks[sheet->track_count - 1];
    while (track->is_data)
        track--;
    return track->number;
}

static struct cut *add_cut(struct cutter *cutter, const struct cue_track *track, uint64_t start,
                           uint64_t end) {
    struct cuts *cuts = cutter->cuts;
    struct failure *failure = cutter->failure;
    if (!ARRAY_MAKE_ROOM(cuts->cuts, cuts->count, failure))
        return NULL;
    struct cut *cut = &cuts->cuts[cuts->count++];
    *cut = (struct cut){.number = track->number, .start = start, .end = end, .title = track->title};
    const bool ok =
        block_list_apply(&cut->tags, &cutter->sheet->tags, &(bool){false}, failure) &&
        block_list_apply(&cut->tags, &track->tags, &(bool){false}, failure) &&
        add_number(cutter, cut, "TRACKNUMBER", track->number) &&
        add_number(cutter, cut, "TRACKTOTAL", last_audio_number(cutter->sheet)) &&
        cue_add_tag(&cut->tags, "ISRC", track->isrc, failure) &&
        cue_add_tag(&cut->tags, "PRE_EMPHASIS", track->has_pre_emphasis ? "1" : "", failure);
    return ok ? cut : NULL;
}

static bool cut_track(struct cutter *cutter, size_t position) {
    const struct cue_track *track = &cutter->sheet->tracks[position];
    const uint64_t start = next_start(cutter, position), end = next_start(cutter, position + 1);
    if (end <= start)
        return cue_fail(cutter->failure, track->line, "track %u has no audio before the next",
                        track->number);
    struct cut *cut = add_cut(cutter, track, start, end);
    const struct cue_index *gap = cue_find_index(track, 0);
    return cut && (!gap || place_of(cutter, gap) == start ||
                   add_number(cutter, cut, "CUE_GAP_SAMPLES", start - place_of(cutter, gap)));
}

static void find_lack(const struct cue_sheet *sheet, struct cuts *cuts) {
    if (sheet->untagged_line)
        snprintf(cuts->lack, sizeof cuts->lack, "line %u of the cue sheet", sheet->untagged_line);
    for (size_t i = sheet->track_count; i-- > 0;) {
        const struct cue_track *track = &sheet->tracks[i];
        if (track->is_data)
            snprintf(cuts->lack, sizeof cuts->lack, "data track %u", track->number);
        else if (track->indexes[track->index_count - 1].number > 1)
            snprintf(cuts->lack, sizeof cuts->lack, "the index points inside track %u",
                     track->number);
    }
}

bool cue_cut(const struct cue_sheet *sheet, uint32_t sample_rate, const uint64_t *lengths,
             struct cuts *cuts, struct failure *failure) {
    struct cutter cutter = {sheet, sample_rate, lengths, cuts, failure};
    if (!cue_check_fit(sheet, sample_rate, lengths, failure))
        return false;
    find_lack(sheet, cuts);
    const struct cue_track lead = {.has_pre_emphasis = sheet->tracks[0].has_pre_emphasis};
    const uint64_t lead_end = next_start(&cutter, 0);
    if (lead_end && !add_cut(&cutter, &lead, 0, lead_end))
        return false;
    for (size_t i = 0; i < sheet->track_count; i++)
        if (!sheet->tracks[i].is_data && !cut_track(&cutter, i))
            return false;
    return true;
}

void cuts_free(struct cuts *cuts) {
    for (size_t i = 0; i < cuts->count; i++)
        block_list_free(&cuts->cuts[i].tags);
    free(cuts->cuts);
}

bool cue_file_has_audio(const struct cue_sheet *sheet, size_t file) {
    bool has_data = false;
    for (size_t t = 0; t < sheet->track_count; t++) {
        const struct cue_track *track = &sheet->tracks[t];
        for (size_t i = 0; i < track->index_count; i++) {
            if (track->indexes[i].file != file)
                continue;
            if (!track->is_data)
                return true;
            has_data = true;
        }
    }
    return !has_data; // a file with no index goes on with the track before
}

// The number in front rules out "..", and names such as CON that Windows keeps for itself.
void cut_name(const struct cut *cut, const char *extension, char name[CUT_NAME_BYTES]) {
    const char *title = cut->title ? cut->title : "";
    size_t at = (size_t)snprintf(name, CUT_NAME_BYTES, "%02u%s", cut->number, *title ? " - " : "");
    size_t length = LESSER(strlen(title), CUT_NAME_BYTES - 1 - at - strlen(extension));
    while (length && (title[length] & 0xC0) == 0x80) // not in the middle of a character
        length--;
    for (size_t i = 0; i < length; i++) {
        const bool is_illegal = (uint8_t)title[i] < ' ' || strchr("<>:\"/\\|?*\x7F", title[i]);
        name[at++] = (char)(is_illegal ? '_' : title[i]);
    }
    memcpy(name + at, extension, strlen(extension) + 1);
}
