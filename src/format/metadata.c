#include "format/blocks.h"

#include <stdlib.h>
#include <string.h>

void block_list_free(struct block_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->blocks[i].body);
    free(list->blocks);
    *list = (struct block_list){0};
}

struct block *block_list_append(struct block_list *list, uint8_t type, size_t bytes,
                                struct failure *failure) {
    if (bytes > BLOCK_MAX_BYTES) {
        fail(failure, FLACUDA_ERROR_ARGUMENT,
             "%zu bytes of metadata do not fit in a FLAC block, which holds %d", bytes,
             BLOCK_MAX_BYTES);
        return NULL;
    }
    struct block *blocks = realloc(list->blocks, (list->count + 1) * sizeof *blocks);
    if (blocks)
        list->blocks = blocks;
    uint8_t *body = blocks ? malloc(bytes ? bytes : 1) : NULL;
    if (!body) {
        fail_out_of_memory(failure);
        return NULL;
    }
    const struct block *picture =
        type == BLOCK_VORBIS_COMMENT ? block_list_find(list, BLOCK_PICTURE) : NULL;
    const size_t place = picture ? (size_t)(picture - blocks) : list->count;
    memmove(blocks + place + 1, blocks + place, (list->count++ - place) * sizeof *blocks);
    blocks[place] = (struct block){type, (uint32_t)bytes, body, bytes};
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
