#include "tags/flac_tags.h"

#include <stdlib.h>

#include "tags/tag_text.h"

// Leaves `text->utf8` NULL if the bytes are UTF-8 already, or do not convert.
static bool convert(struct tags *tags, const char *bytes, size_t count, struct text *text,
                    struct failure *failure) {
    *text = (struct text){0};
    struct failure cause;
    if (text_check_utf8(bytes, count, "text", &cause))
        return true;
    if (cause.status == FLACUDA_ERROR_RESOURCES)
        return fail_out_of_memory(failure);
    return tag_text_try(tags, TEXT_UTF8, (struct view){(const uint8_t *)bytes, count}, text,
                        failure);
}

// If the tag needs converting, appends the result to `converted` and sets `tag->text` to NULL.
static bool convert_tag(struct tags *tags, struct tag *tag, struct block_list *converted,
                        struct failure *failure) {
    const struct tag_parts old = tag_split(*tag);
    struct text text;
    bool ok = convert(tags, old.value, old.value_bytes, &text, failure);
    if (text.utf8) {
        ok = block_list_append_tag(
            converted, (struct tag_parts){old.name, text.utf8, old.name_bytes, text.bytes},
            failure);
        tag->text = NULL;
    }
    free(text.utf8);
    return ok;
}

static bool mend_comment(struct tags *tags, bool *was_converted, struct failure *failure) {
    struct block_list *blocks = tags->blocks, converted = {0};
    struct tag_array all = {0}, replacements = {0};
    bool ok = block_list_get_tags(blocks, &all, failure);
    if (blocks->has_joined_comments)
        tag_array_drop_repeats(&all);
    for (size_t i = 0; ok && i < all.count; i++)
        ok = convert_tag(tags, &all.tags[i], &converted, failure);
    ok = ok && block_list_get_tags(&converted, &replacements, failure);
    for (size_t i = 0, used = 0; used < replacements.count; i++)
        if (!all.tags[i].text)
            all.tags[i] = replacements.tags[used++];
    if (ok && (replacements.count || blocks->has_joined_comments))
        ok = block_list_set_tags(blocks, all, failure);
    *was_converted |= replacements.count > 0;
    free(all.tags);
    free(replacements.tags);
    block_list_free(&converted);
    return ok;
}

static bool mend_picture(struct tags *tags, struct block *picture, bool *was_converted,
                         struct failure *failure) {
    size_t bytes;
    const char *description = picture_description(picture, &bytes);
    struct text text;
    const bool ok =
        convert(tags, description, bytes, &text, failure) &&
        (!text.utf8 || picture_set_description(picture, text.utf8, text.bytes, failure));
    *was_converted |= text.utf8 != NULL;
    free(text.utf8);
    return ok;
}

bool flac_tags_mend(struct tags *tags, bool *was_converted, struct failure *failure) {
    bool ok = mend_comment(tags, was_converted, failure);
    for (size_t i = 0; ok && i < tags->blocks->count; i++)
        if (tags->blocks->blocks[i].type == BLOCK_PICTURE)
            ok = mend_picture(tags, &tags->blocks->blocks[i], was_converted, failure);
    return ok;
}
