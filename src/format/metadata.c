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
    blocks[list->count] = (struct block){type, (uint32_t)bytes, body};
    return &blocks[list->count++];
}

struct block *block_list_find(const struct block_list *list, uint8_t type) {
    for (size_t i = 0; i < list->count; i++)
        if (list->blocks[i].type == type)
            return &list->blocks[i];
    return NULL;
}

bool block_list_add(struct block_list *list, uint8_t type, const void *body, size_t bytes,
                    struct failure *failure) {
    if (type == BLOCK_VORBIS_COMMENT && block_list_find(list, type))
        return fail(failure, FLACUDA_ERROR_INPUT, "there are two blocks of tags; FLAC allows one");
    if (type == BLOCK_VORBIS_COMMENT && !comment_measure(body, bytes, &bytes))
        return fail(failure, FLACUDA_ERROR_INPUT, "the tags claim more bytes than their block has");
    if (type == BLOCK_PICTURE && !picture_is_whole(body, bytes))
        return fail(failure, FLACUDA_ERROR_INPUT, "a picture claims more bytes than its block has");

    struct block *block = block_list_append(list, type, bytes, failure);
    if (block && bytes)
        memcpy(block->body, body, bytes);
    return block != NULL;
}
