#include "format/comment.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "base/bytes.h"
#include "format/text.h"

enum { FIELD_BYTES = 4, EMPTY_BYTES = 2 * FIELD_BYTES };

static size_t string_end(const uint8_t *body, size_t start) {
    return start + FIELD_BYTES + load_le(body + start, FIELD_BYTES);
}

static bool skip_string(const uint8_t *body, size_t bytes, size_t *at) {
    if (bytes - *at < FIELD_BYTES || load_le(body + *at, FIELD_BYTES) > bytes - *at - FIELD_BYTES)
        return false;
    *at = string_end(body, *at);
    return true;
}

bool comment_measure(const uint8_t *body, size_t bytes, size_t *used_bytes) {
    size_t at = 0;
    if (!skip_string(body, bytes, &at) || bytes - at < FIELD_BYTES)
        return false;
    uint64_t tags = load_le(body + at, FIELD_BYTES);
    for (at += FIELD_BYTES; tags; tags--)
        if (!skip_string(body, bytes, &at))
            return false;
    *used_bytes = at;
    return true;
}

static size_t first_tag(const uint8_t *body) {
    return string_end(body, 0) + FIELD_BYTES;
}

static size_t count_tags(const uint8_t *body) {
    return load_le(body + string_end(body, 0), FIELD_BYTES);
}

static size_t tags_in(const struct block_list *list) {
    const struct block *comment = block_list_find(list, BLOCK_VORBIS_COMMENT);
    return comment ? count_tags(comment->body) : 0;
}

static void set_count(uint8_t *body, size_t count) {
    store_le(body + string_end(body, 0), count, FIELD_BYTES);
}

static struct block *find_or_add_comment(struct block_list *list, struct failure *failure) {
    struct block *comment = block_list_find(list, BLOCK_VORBIS_COMMENT);
    if (comment)
        return comment;
    comment = block_list_append(list, BLOCK_VORBIS_COMMENT, EMPTY_BYTES, failure);
    if (comment)
        memset(comment->body, 0, EMPTY_BYTES);
    return comment;
}

// Counts one more tag, and returns where its text goes.
static char *append_string(struct block *comment, size_t length, struct failure *failure) {
    const size_t end = comment->bytes;
    if (!block_resize(comment, end + FIELD_BYTES + length, failure))
        return NULL;
    set_count(comment->body, count_tags(comment->body) + 1);
    return (char *)store_le(comment->body + end, length, FIELD_BYTES);
}

bool comment_join(struct block *comment, const uint8_t *body, size_t bytes,
                  struct failure *failure) {
    const size_t end = comment->bytes, start = first_tag(body);
    if (!block_splice(comment, end, end, body + start, bytes - start, failure))
        return false;
    set_count(comment->body, count_tags(comment->body) + count_tags(body));
    return true;
}

bool block_list_get_tags(const struct block_list *list, struct tag_array *array,
                         struct failure *failure) {
    const struct block *comment = block_list_find(list, BLOCK_VORBIS_COMMENT);
    const size_t count = tags_in(list);
    if (!count)
        return true;
    struct tag *tags = realloc(array->tags, (array->count + count) * sizeof *tags);
    if (!tags)
        return fail_out_of_memory(failure);
    array->tags = tags;
    const uint8_t *body = comment->body;
    for (size_t at = first_tag(body); at < comment->bytes; at = string_end(body, at))
        tags[array->count++] =
            tag_of((const char *)body + at + FIELD_BYTES, load_le(body + at, FIELD_BYTES));
    return true;
}

bool block_list_set_tags(struct block_list *list, struct tag_array array, struct failure *failure) {
    struct block *old = find_or_add_comment(list, failure);
    struct block fresh = {.type = BLOCK_VORBIS_COMMENT};
    if (!old || !block_resize(&fresh, first_tag(old->body), failure))
        return false;
    set_count(memcpy(fresh.body, old->body, fresh.bytes), 0);
    for (size_t i = 0; i < array.count; i++) {
        char *text = append_string(&fresh, array.tags[i].bytes, failure);
        if (!text) {
            free(fresh.body);
            return false;
        }
        memcpy(text, array.tags[i].text, array.tags[i].bytes);
    }
    free(old->body);
    *old = fresh;
    return true;
}

bool block_list_filter_tags(struct block_list *list, bool (*keeps)(void *user, struct tag tag),
                            void *user, struct failure *failure) {
    struct tag_array all = {0};
    bool ok = block_list_get_tags(list, &all, failure);
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++)
        if (keeps(user, all.tags[i]))
            all.tags[kept++] = all.tags[i];
    if (kept < all.count)
        ok = block_list_set_tags(list, (struct tag_array){all.tags, kept}, failure);
    free(all.tags);
    return ok;
}

size_t tag_name_length(const char *tag) {
    size_t length = 0;
    while (ascii_is_printable(tag[length]) && tag[length] != '=')
        length++;
    return length;
}

static bool check_tag(const char *tag, struct failure *failure) {
    const size_t length = tag_name_length(tag);
    const int shown = length < 60 ? (int)length : 60;
    if (!strchr(tag, '='))
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "the tag \"%.*s\" has no '=': write it as NAME=value", shown, tag);
    if (!length || tag[length] != '=')
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "a tag's name must be one or more printable ASCII characters");
    char what[100];
    snprintf(what, sizeof what, "the value of the tag %.*s", shown, tag);
    const char *value = tag + length + 1;
    return text_check_utf8(value, strlen(value), what, failure);
}

bool block_list_add_tag(struct block_list *list, const char *tag, struct failure *failure) {
    return check_tag(tag, failure) &&
           block_list_append_tag(list, tag_split(tag_of(tag, strlen(tag))), failure);
}

bool comments_equal(const struct block_list *a, const struct block_list *b) {
    if (!tags_in(a) || !tags_in(b))
        return tags_in(a) == tags_in(b);
    const struct block *these = block_list_find(a, BLOCK_VORBIS_COMMENT);
    const struct block *those = block_list_find(b, BLOCK_VORBIS_COMMENT);
    const size_t here = first_tag(these->body), there = first_tag(those->body);
    return these->bytes - here == those->bytes - there &&
           memcmp(these->body + here, those->body + there, these->bytes - here) == 0;
}

bool block_list_append_tag(struct block_list *list, struct tag_parts tag, struct failure *failure) {
    struct block *comment = find_or_add_comment(list, failure);
    const size_t length = tag.name_bytes + 1 + tag.value_bytes;
    char *text = comment ? append_string(comment, length, failure) : NULL;
    if (!text)
        return false;
    memcpy(text, tag.name, tag.name_bytes);
    text[tag.name_bytes] = '=';
    memcpy(text + tag.name_bytes + 1, tag.value, tag.value_bytes);
    return true;
}

bool block_list_set_vendor(struct block_list *list, const char *vendor, struct failure *failure) {
    struct block *comment = find_or_add_comment(list, failure);
    const size_t length = strlen(vendor);
    if (!comment ||
        !block_splice(comment, FIELD_BYTES, string_end(comment->body, 0), vendor, length, failure))
        return false;
    store_le(comment->body, length, FIELD_BYTES);
    return true;
}

bool block_list_has_vendor(const struct block_list *list, const char *vendor) {
    const struct block *comment = block_list_find(list, BLOCK_VORBIS_COMMENT);
    return comment && load_le(comment->body, FIELD_BYTES) == strlen(vendor) &&
           memcmp(comment->body + FIELD_BYTES, vendor, strlen(vendor)) == 0;
}
