#include "format/block_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/portable.h"

void block_list_free(struct block_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->blocks[i].body);
    free(list->blocks);
    *list = (struct block_list){0};
}

// The room doubles, so that adding tags one by one takes linear time.
bool block_resize(struct block *block, size_t bytes, struct failure *failure) {
    if (bytes > BLOCK_MAX_BYTES)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "%zu bytes of %s do not fit in a FLAC block, which holds %d", bytes,
                    block->type == BLOCK_VORBIS_COMMENT ? "tags" : "metadata", BLOCK_MAX_BYTES);
    if (bytes > block->capacity || !block->body) {
        const size_t capacity = GREATER(bytes, 2 * block->capacity + 1);
        uint8_t *body = realloc(block->body, capacity);
        if (!body)
            return fail_out_of_memory(failure);
        block->body = body;
        block->capacity = capacity;
    }
    block->bytes = (uint32_t)bytes;
    return true;
}

bool block_splice(struct block *block, size_t start, size_t end, const void *bytes, size_t count,
                  struct failure *failure) {
    const size_t tail = block->bytes - end;
    if (!block_resize(block, start + count + tail, failure))
        return false;
    memmove(block->body + start + count, block->body + end, tail);
    memcpy(block->body + start, bytes, count);
    return true;
}

struct block *block_list_append(struct block_list *list, uint8_t type, size_t bytes,
                                struct failure *failure) {
    // The array's capacity is not stored: it is at least the count, rounded up to a power of two.
    const bool may_be_full = (list->count & (list->count - 1)) == 0;
    struct block *blocks = may_be_full
                               ? realloc(list->blocks, GREATER(2 * list->count, 1) * sizeof *blocks)
                               : list->blocks;
    if (!blocks) {
        fail_out_of_memory(failure);
        return NULL;
    }
    list->blocks = blocks;
    struct block block = {.type = type};
    if (!block_resize(&block, bytes, failure))
        return NULL;
    const struct block *picture =
        type == BLOCK_VORBIS_COMMENT ? block_list_find(list, BLOCK_PICTURE) : NULL;
    const size_t place = picture ? (size_t)(picture - blocks) : list->count;
    memmove(blocks + place + 1, blocks + place, (list->count++ - place) * sizeof *blocks);
    blocks[place] = block;
    return &blocks[place];
}

void block_list_remove(struct block_list *list, size_t index) {
    struct block *block = &list->blocks[index];
    free(block->body);
    memmove(block, block + 1, (--list->count - index) * sizeof *block);
}

struct block *block_list_find(const struct block_list *list, uint8_t type) {
    for (size_t i = 0; i < list->count; i++)
        if (list->blocks[i].type == type)
            return &list->blocks[i];
    return NULL;
}

void block_list_put_tags_first(struct block_list *list) {
    const struct block *found = block_list_find(list, BLOCK_VORBIS_COMMENT);
    if (!found)
        return;
    const struct block tags = *found;
    memmove(list->blocks + 1, list->blocks, (size_t)(found - list->blocks) * sizeof tags);
    list->blocks[0] = tags;
}
