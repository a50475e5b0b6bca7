// Metadata blocks, held as the bytes of their bodies, and lists of them.
#pragma once

#include "base/failure.h"

enum block_type {
    BLOCK_STREAMINFO,
    BLOCK_PADDING,
    BLOCK_APPLICATION,
    BLOCK_SEEKTABLE,
    BLOCK_VORBIS_COMMENT,
    BLOCK_CUESHEET,
    BLOCK_PICTURE,
};

enum { BLOCK_MAX_BYTES = (1 << 24) - 1 };

struct block {
    uint8_t type;
    uint32_t bytes;
    uint8_t *body;
    size_t capacity; // of `body`
};

// The blocks that describe a recording: all but STREAMINFO, the seek table and the padding, which
// depend on how it is encoded. All zero is an empty list. The list owns the bodies. There is at
// most one block of tags, and it comes before any picture, where players look for it.
struct block_list {
    struct block *blocks;
    size_t count;
    bool has_joined_comments; // the tags come from more than one Vorbis comment
};

void block_list_free(struct block_list *list);

bool block_resize(struct block *block, size_t bytes, struct failure *failure);
// Replaces the body's bytes from `start` to `end`.
bool block_splice(struct block *block, size_t start, size_t end, const void *bytes, size_t count,
                  struct failure *failure);

// Adds a block whose body the caller fills. The pointer lasts until the list next grows.
struct block *block_list_append(struct block_list *list, uint8_t type, size_t bytes,
                                struct failure *failure);
void block_list_remove(struct block_list *list, size_t index);
// Moves the tags to the front, as Ogg wants them.
void block_list_put_tags_first(struct block_list *list);
// The first block of a type, or NULL.
struct block *block_list_find(const struct block_list *list, uint8_t type);
