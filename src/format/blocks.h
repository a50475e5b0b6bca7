// What the files behind metadata.h share.
#pragma once

#include "format/metadata.h"

bool block_resize(struct block *block, size_t bytes, struct failure *failure);
// Replaces the body's bytes from `start` to `end`.
bool block_splice(struct block *block, size_t start, size_t end, const void *bytes, size_t count,
                  struct failure *failure);

// Adds a block whose body the caller fills. The pointer lasts until the list next grows.
struct block *block_list_append(struct block_list *list, uint8_t type, size_t bytes,
                                struct failure *failure);
void block_list_remove(struct block_list *list, size_t index);
// The first block of a type, or NULL.
struct block *block_list_find(const struct block_list *list, uint8_t type);

// Whether the lengths inside a body fit it. Bytes after a comment's last tag do not count as its.
bool comment_measure(const uint8_t *body, size_t bytes, size_t *used_bytes);
bool picture_is_whole(const uint8_t *body, size_t bytes);

// Appends the tags of another comment, whose body has been measured.
bool comment_join(struct block *comment, const uint8_t *body, size_t bytes,
                  struct failure *failure);

// Whether the lists have the same tags, in the same order.
bool comments_equal(const struct block_list *a, const struct block_list *b);

// The type of a picture of which FLAC allows only one, or 0 for any other block.
uint32_t picture_icon_type(const struct block *block);
