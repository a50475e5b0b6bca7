// The Vorbis comment: a vendor string, a count, then the tags. Each string follows its length.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "format/blocks.h"
#include "format/bytes.h"
#include "format/limits.h"
#include "format/text.h"

enum { FIELD_BYTES = 4 };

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

static struct block *find_or_add_comment(struct block_list *list, struct failure *failure) {
    static const uint8_t empty[2 * FIELD_BYTES];
    if (!block_list_find(list, BLOCK_VORBIS_COMMENT) &&
        !block_list_add(list, BLOCK_VORBIS_COMMENT, empty, sizeof empty, failure))
        return NULL;
    return block_list_find(list, BLOCK_VORBIS_COMMENT);
}

// Replaces the body's bytes from `start` to `end` with a string.
static bool splice_string(struct block *comment, size_t start, size_t end, const char *text,
                          struct failure *failure) {
    const size_t length = strlen(text), tail = comment->bytes - end;
    const size_t bytes = start + FIELD_BYTES + length + tail;
    if (bytes > BLOCK_MAX_BYTES)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "the tags take %zu bytes, and a FLAC file holds %d", bytes, BLOCK_MAX_BYTES);
    if (bytes > comment->bytes) {
        uint8_t *body = realloc(comment->body, bytes);
        if (!body)
            return fail_out_of_memory(failure);
        comment->body = body;
    }
    memmove(comment->body + bytes - tail, comment->body + end, tail);
    memcpy(store_le(comment->body + start, length, FIELD_BYTES), text, length);
    comment->bytes = (uint32_t)bytes;
    return true;
}

size_t tag_name_length(const char *tag) {
    size_t length = 0;
    while (tag[length] >= ' ' && tag[length] <= '~' && tag[length] != '=')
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
    struct block *comment = check_tag(tag, failure) ? find_or_add_comment(list, failure) : NULL;
    if (!comment || !splice_string(comment, comment->bytes, comment->bytes, tag, failure))
        return false;
    uint8_t *count = comment->body + string_end(comment->body, 0);
    store_le(count, load_le(count, FIELD_BYTES) + 1, FIELD_BYTES);
    return true;
}

size_t block_list_count_tags(const struct block_list *list) {
    const struct block *comment = block_list_find(list, BLOCK_VORBIS_COMMENT);
    return comment ? load_le(comment->body + string_end(comment->body, 0), FIELD_BYTES) : 0;
}

static bool has_tag(const struct block_list *list, const char *start, size_t length,
                    bool ends_word) {
    const struct block *comment = block_list_find(list, BLOCK_VORBIS_COMMENT);
    if (!comment)
        return false;
    const size_t name_length = tag_name_length(start);
    for (size_t at = string_end(comment->body, 0) + FIELD_BYTES; at < comment->bytes;
         at = string_end(comment->body, at)) {
        const char *held = (const char *)comment->body + at + FIELD_BYTES;
        const size_t held_length = load_le(comment->body + at, FIELD_BYTES);
        if (held_length >= length && strncasecmp(held, start, name_length) == 0 &&
            memcmp(held + name_length, start + name_length, length - name_length) == 0 &&
            (!ends_word || held_length == length || strchr(" \n,;/-", held[length])))
            return true;
    }
    return false;
}

bool block_list_has_tag(const struct block_list *list, const char *start, size_t length) {
    return has_tag(list, start, length, false);
}

bool block_list_has_words(const struct block_list *list, const char *start) {
    return has_tag(list, start, strlen(start), true);
}

uint32_t implied_channel_mask(uint32_t channels) {
    static const uint32_t masks[] = {0, 0x4, 0x3, 0x7, 0x33, 0x607, 0x60F, 0x70F, 0x63F};
    return channels <= FLAC_MAX_CHANNELS ? masks[channels] : 0;
}

bool block_list_add_channel_mask(struct block_list *list, uint32_t mask, struct failure *failure) {
    char tag[64];
    snprintf(tag, sizeof tag, "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x%04X", mask);
    return block_list_add_tag(list, tag, failure);
}

bool block_list_add_unusual_mask(struct block_list *list, uint32_t channels, uint32_t mask,
                                 struct failure *failure) {
    if (!mask || mask == implied_channel_mask(channels))
        return true;
    return block_list_add_channel_mask(list, mask, failure);
}

bool block_list_set_vendor(struct block_list *list, const char *vendor, struct failure *failure) {
    struct block *comment = find_or_add_comment(list, failure);
    return comment && splice_string(comment, 0, string_end(comment->body, 0), vendor, failure);
}

bool block_list_has_vendor(const struct block_list *list, const char *vendor) {
    const struct block *comment = block_list_find(list, BLOCK_VORBIS_COMMENT);
    return comment && load_le(comment->body, FIELD_BYTES) == strlen(vendor) &&
           memcmp(comment->body + FIELD_BYTES, vendor, strlen(vendor)) == 0;
}
