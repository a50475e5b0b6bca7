#include "tags/tags.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void tags_leave_behind(struct tags *tags, const char *format, ...) {
    if (tags->is_test || tags->keeps_copy)
        return;
    char item[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(item, sizeof item, format, arguments);
    va_end(arguments);
    tags->is_incomplete = true;
    warnings_add_item(tags->warnings, "metadata is left behind", item);
}

// An item that FLAC refuses for its content is left behind. A lack of memory fails the whole input.
static bool handle_refusal(struct tags *tags, const struct failure *cause, const char *item,
                           struct failure *failure) {
    if (cause->status == FLACUDA_ERROR_RESOURCES)
        return fail_out_of_memory(failure);
    tags_leave_behind(tags, "%s", item);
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
           handle_refusal(tags, &cause, "text beyond the 16 MiB that FLAC holds", failure);
}

bool tags_offer(struct tags *tags, enum tag_origin origin, const char *name, const char *value,
                struct failure *failure) {
    if (!value[0])
        return true;
    if (!tags_count(&tags->offers, failure))
        return false;
    const struct tag_parts tag = {name, value, tag_name_length(name), strlen(value)};
    if (tag.name_bytes && !name[tag.name_bytes])
        return append(tags, &tags->offered[origin], tag, failure);
    tags_leave_behind(tags, "a tag whose name FLAC does not allow");
    return true;
}

bool tags_offer_picture(struct tags *tags, const flacuda_picture *picture,
                        struct failure *failure) {
    if (!tags_count(&tags->offers, failure))
        return false;
    if (tags->too_late) {
        tags_leave_behind(tags, "a picture after the audio in a pipe");
        return true;
    }
    struct failure cause;
    return block_list_add_picture(tags->blocks, picture, &cause) ||
           handle_refusal(tags, &cause, "a picture that FLAC cannot hold", failure);
}

// Whether a tag in `held` says all that `tag` does. Older formats cut values short, so track "3"
// adds nothing to "3/12"; but track "1" is not "12".
static bool is_covered(struct tag_array held, struct tag tag) {
    enum { SHORTEST_CUT = 28 }; // the room for an ID3v1 comment
    if (tag.bytes - tag.name_bytes >= SHORTEST_CUT)
        return tag_array_has_start(held, tag, THEN_ANYTHING);
    for (const char *separator = " \n,;/-"; *separator; separator++)
        if (tag_array_has_start(held, tag, *separator))
            return true;
    return tag_array_has_start(held, tag, THEN_NOTHING);
}

// Whether to add `tag` to those in `held`. A tag that differs from them but cannot be added is left
// behind.
static bool should_add(struct tags *tags, struct tag_array held, struct tag tag) {
    const bool rivals_layout = tags->has_layout && tag_is_channel_mask(tag);
    uint32_t mask;
    if (rivals_layout ? tag_read_channel_mask(tag, &mask) && mask == tags->channel_mask
                      : is_covered(held, tag))
        return false;
    if (tags->too_late)
        tags_leave_behind(tags, "tags after the audio in a pipe");
    else if (rivals_layout || tag_array_has_name(held, tag))
        tags_leave_behind(tags, "a second version of %.*s", (int)tag.name_bytes - 1, tag.text);
    else
        return true;
    return false;
}

static bool settle_origin(struct tags *tags, const struct block_list *offered,
                          struct failure *failure) {
    struct tag_array held = {0}, found = {0};
    bool ok = block_list_get_tags(tags->blocks, &held, failure) &&
              block_list_get_tags(offered, &found, failure);
    tag_array_sort_by_text(held);
    tag_array_drop_repeats(&found);
    // Every tag is judged before any is added, so that two artists do not count as two versions.
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++)
        if (should_add(tags, held, found.tags[i]))
            found.tags[kept++] = found.tags[i];
    for (size_t i = 0; ok && i < kept; i++)
        ok = append(tags, tags->blocks, tag_split(found.tags[i]), failure);
    free(held.tags);
    free(found.tags);
    return ok;
}

bool tags_settle(struct tags *tags, struct failure *failure) {
    bool ok = true;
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
