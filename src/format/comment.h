// The Vorbis comment, which is the block that holds the tags: a vendor string, a count, and then
// the tags. Each string follows its length.
#pragma once

#include "format/block_list.h"
#include "format/tag_array.h"

// Appends a copy of "NAME=value". Refuses an illegal name, and text that is not UTF-8.
bool block_list_add_tag(struct block_list *list, const char *tag, struct failure *failure);
// The same, unchecked.
bool block_list_append_tag(struct block_list *list, struct tag_parts tag, struct failure *failure);
// How many of the first characters may be part of a tag's name.
size_t tag_name_length(const char *tag);
// Appends the list's tags to `array`. Their text lasts until the list's tags or vendor change.
bool block_list_get_tags(const struct block_list *list, struct tag_array *array,
                         struct failure *failure);
// Makes these the list's only tags, unchecked. Their text may be the list's own.
bool block_list_set_tags(struct block_list *list, struct tag_array array, struct failure *failure);
// Shows each tag to `keeps` in order, and removes those for which it returns false.
bool block_list_filter_tags(struct block_list *list, bool (*keeps)(void *user, struct tag tag),
                            void *user, struct failure *failure);

// Sets the Vorbis comment's vendor string, adding the block if there is none.
bool block_list_set_vendor(struct block_list *list, const char *vendor, struct failure *failure);
bool block_list_has_vendor(const struct block_list *list, const char *vendor);

// False if the lengths inside a comment's body do not fit it. `*used_bytes` leaves out any bytes
// after the last tag.
bool comment_measure(const uint8_t *body, size_t bytes, size_t *used_bytes);
// Appends the tags of another comment, whose body has been measured.
bool comment_join(struct block *comment, const uint8_t *body, size_t bytes,
                  struct failure *failure);
// Whether the lists have the same tags, in the same order.
bool comments_equal(const struct block_list *a, const struct block_list *b);
