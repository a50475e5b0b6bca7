#include "tags/tags.h"

#include <stdlib.h>
#include <string.h>

#include "tags/flac_tags.h"

// A step that fails over its content costs only that item. One that lacks memory fails the input.
static bool leave_behind(struct tags *tags, const struct failure *cause, const char *item,
                         struct failure *failure) {
    if (cause->status == FLACUDA_ERROR_RESOURCES)
        return fail_out_of_memory(failure);
    report_left_behind(tags->report, "%s", item);
    return true;
}

bool tags_count(size_t *count, struct failure *failure) {
    return ++*count <= MAX_CARRIED_TAGS ||
           fail(failure, FLACUDA_ERROR_INPUT, "there are more than %d tags", MAX_CARRIED_TAGS);
}

static bool append(struct tags *tags, struct block_list *list, struct tag_parts tag,
                   struct failure *failure) {
    struct failure cause;
    return block_list_append_tag(list, tag, &cause) ||
           leave_behind(tags, &cause, "text beyond the 16 MiB that FLAC holds", failure);
}

bool tags_convert(struct tags *tags, const char *what, enum text_coding coding, struct view bytes,
                  struct text *text, struct failure *failure) {
    if (!tag_text_convert(tags->report, tags->options, coding, bytes, text, failure))
        return false;
    if (!text->utf8)
        report_left_behind(tags->report, "the text of %s", what);
    // Text that gives nothing is never offered, but took as long.
    if (text->bytes || !bytes.count || tags_count(&tags->offers, failure))
        return true;
    free(text->utf8);
    text->utf8 = NULL;
    return false;
}

bool tags_offer_utf8(struct tags *tags, enum tag_origin origin, const char *name, const char *value,
                     struct failure *failure) {
    if (!value[0])
        return true;
    if (!tags_count(&tags->offers, failure))
        return false;
    const struct tag_parts tag = {name, value, tag_name_length(name), strlen(value)};
    if (tag.name_bytes && !name[tag.name_bytes])
        return append(tags, &tags->offered[origin], tag, failure);
    report_left_behind(tags->report, "a tag whose name FLAC does not allow");
    return true;
}

bool tags_offer_text(struct tags *tags, enum tag_origin origin, const char *name,
                     enum text_coding coding, struct view value, struct failure *failure) {
    struct text text;
    const bool ok = tags_convert(tags, name, coding, value, &text, failure) &&
                    (!text.utf8 || tags_offer_utf8(tags, origin, name, text.utf8, failure));
    free(text.utf8);
    return ok;
}

bool tags_offer(struct tags *tags, enum tag_origin origin, const char *name, const char *value,
                size_t value_bytes, struct failure *failure) {
    const char *marked = text_marked_charset(value, value_bytes);
    struct view rest = {(const uint8_t *)value, value_bytes};
    const struct view string =
        take_string(&rest, text_nul_bytes(marked ? marked : tags->options->charset));
    if (!view_is_zero(rest))
        report_left_behind(tags->report, "what follows a NUL in %s (for UTF-16, see --charset)",
                           name);
    return tags_offer_text(tags, origin, name, TEXT_UNSTATED, string, failure);
}

bool tags_offer_picture(struct tags *tags, const flacuda_picture *picture,
                        struct failure *failure) {
    if (!tags_count(&tags->offers, failure))
        return false;
    if (tags->too_late) {
        report_left_behind(tags->report, "a picture after the audio in a pipe");
        return true;
    }
    struct failure cause;
    return block_list_add_picture(&tags->report->facts.blocks, picture, &cause) ||
           leave_behind(tags, &cause, "a picture that FLAC cannot hold", failure);
}

// Older formats cut values short, so track "3" adds nothing to "3/12"; but track "1" is not "12".
static bool is_told(struct tag_array held, struct tag tag) {
    enum { SHORTEST_CUT = 28 }; // an ID3v1 comment
    if (tag.bytes - tag.name_bytes >= SHORTEST_CUT)
        return tag_array_has_start(held, tag, THEN_ANYTHING);
    for (const char *separator = " \n,;/-"; *separator; separator++)
        if (tag_array_has_start(held, tag, *separator))
            return true;
    return tag_array_has_start(held, tag, THEN_NOTHING);
}

// False for a tag that those held already tell in full, or contradict.
static bool is_news(struct tags *tags, struct tag_array held, struct tag tag) {
    if (is_told(held, tag))
        return false;
    if (tags->too_late)
        report_left_behind(tags->report, "tags after the audio in a pipe");
    else if (tag_array_has_name(held, tag))
        report_left_behind(tags->report, "a second version of %.*s", (int)tag.name_bytes - 1,
                           tag.text);
    else
        return true;
    return false;
}

static bool settle_origin(struct tags *tags, const struct block_list *offered,
                          struct failure *failure) {
    struct block_list *blocks = &tags->report->facts.blocks;
    struct tag_array held = {0}, found = {0};
    bool ok = block_list_get_tags(blocks, &held, failure) &&
              block_list_get_tags(offered, &found, failure);
    tag_array_sort_by_text(held);
    tag_array_drop_repeats(&found);
    // All are judged before any is added, so that several artists do not contradict each other.
    size_t news = 0;
    for (size_t i = 0; i < found.count; i++)
        if (is_news(tags, held, found.tags[i]))
            found.tags[news++] = found.tags[i];
    for (size_t i = 0; ok && i < news; i++)
        ok = append(tags, blocks, tag_split(found.tags[i]), failure);
    free(held.tags);
    free(found.tags);
    return ok;
}

bool tags_settle(struct tags *tags, struct failure *failure) {
    bool ok = true;
    if (tags->report->facts.is_flac && !tags->too_late && !tags->options->is_test)
        ok = flac_tags_mend(tags->report, tags->options, failure);
    for (enum tag_origin origin = 0; ok && origin < TAG_ORIGINS; origin++)
        if (tags->offered[origin].count)
            ok = settle_origin(tags, &tags->offered[origin], failure);
    tags_free(tags);
    return ok;
}

void tags_free(struct tags *tags) {
    for (enum tag_origin origin = 0; origin < TAG_ORIGINS; origin++)
        block_list_free(&tags->offered[origin]);
}
