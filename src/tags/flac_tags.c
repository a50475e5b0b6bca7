#include "tags/flac_tags.h"

#include <stdlib.h>

#include "tags/tag_text.h"

// `text->utf8` is NULL where the bytes are to stay.
static bool convert(struct report *report, const struct input_options *options, const char *bytes,
                    size_t count, struct text *text, struct failure *failure) {
    *text = (struct text){0};
    struct failure cause;
    if (text_check_utf8(bytes, count, "text", &cause))
        return true;
    if (cause.status == FLACUDA_ERROR_RESOURCES)
        return fail_out_of_memory(failure);
    if (!tag_text_convert(report, options, TEXT_UTF8, (struct view){(const uint8_t *)bytes, count},
                          text, failure))
        return false;
    report->facts.text_was_converted |= text->utf8 != NULL;
    return true;
}

// Moves a tag that is converted to `converted`, and leaves a gap in its place.
static bool convert_tag(struct report *report, const struct input_options *options, struct tag *tag,
                        struct block_list *converted, struct failure *failure) {
    const struct tag_parts old = tag_split(*tag);
    struct text text;
    bool ok = convert(report, options, old.value, old.value_bytes, &text, failure);
    if (text.utf8) {
        ok = block_list_append_tag(
            converted, (struct tag_parts){old.name, text.utf8, old.name_bytes, text.bytes},
            failure);
        tag->text = NULL;
    }
    free(text.utf8);
    return ok;
}

static bool mend_tags(struct report *report, const struct input_options *options,
                      struct failure *failure) {
    struct block_list *blocks = &report->facts.blocks, converted = {0};
    struct tag_array tags = {0}, fillers = {0};
    bool ok = block_list_get_tags(blocks, &tags, failure);
    if (blocks->has_joined_comments)
        tag_array_drop_repeats(&tags);
    for (size_t i = 0; ok && i < tags.count; i++)
        ok = convert_tag(report, options, &tags.tags[i], &converted, failure);
    ok = ok && block_list_get_tags(&converted, &fillers, failure);
    for (size_t i = 0, used = 0; used < fillers.count; i++)
        if (!tags.tags[i].text)
            tags.tags[i] = fillers.tags[used++];
    if (ok && (fillers.count || blocks->has_joined_comments))
        ok = block_list_set_tags(blocks, tags, failure);
    free(tags.tags);
    free(fillers.tags);
    block_list_free(&converted);
    return ok;
}

static bool mend_picture(struct report *report, const struct input_options *options,
                         struct block *picture, struct failure *failure) {
    size_t bytes;
    const char *description = picture_description(picture, &bytes);
    struct text text;
    const bool ok =
        convert(report, options, description, bytes, &text, failure) &&
        (!text.utf8 || picture_set_description(picture, text.utf8, text.bytes, failure));
    free(text.utf8);
    return ok;
}

bool flac_tags_mend(struct report *report, const struct input_options *options,
                    struct failure *failure) {
    const struct block_list *blocks = &report->facts.blocks;
    bool ok = mend_tags(report, options, failure);
    for (size_t i = 0; ok && i < blocks->count; i++)
        if (blocks->blocks[i].type == BLOCK_PICTURE)
            ok = mend_picture(report, options, &blocks->blocks[i], failure);
    return ok;
}
