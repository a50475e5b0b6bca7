#include "container/foreign_blocks.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "container/refusals.h"

bool block_has_id(const struct block *block, const char *id) {
    return block->type == BLOCK_APPLICATION && block->bytes >= APPLICATION_ID_BYTES &&
           memcmp(block->body, id, APPLICATION_ID_BYTES) == 0;
}

bool block_is_foreign(const struct block *block) {
    return block_has_id(block, "riff") || block_has_id(block, "aiff") ||
           block_has_id(block, "w64 ") || block_has_id(block, FOREIGN_EXTRA_ID);
}

void block_list_drop_foreign(struct block_list *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (block_is_foreign(&list->blocks[i]))
            free(list->blocks[i].body);
        else
            list->blocks[kept++] = list->blocks[i];
    }
    list->count = kept;
}

bool foreign_blocks_add(struct foreign_blocks *foreign, struct input *input, uint64_t start,
                        uint64_t end, struct failure *failure) {
    if (!foreign->id)
        return true;
    if (end > input->source.size)
        return refuse_early_end(failure);
    if (end - start > BLOCK_MAX_BYTES - APPLICATION_ID_BYTES)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "a chunk of 16 MiB or more is too large to keep as foreign metadata");
    if (!reader_count_metadata(input, end - start, failure))
        return false;
    struct block *block = block_list_append(&input->facts.blocks, BLOCK_APPLICATION,
                                            APPLICATION_ID_BYTES + (size_t)(end - start), failure);
    if (!block)
        return false;
    if (start == foreign->end)
        foreign->end = end;
    return source_read(&input->source, start,
                       store_bytes(block->body, foreign->id, APPLICATION_ID_BYTES),
                       (size_t)(end - start), failure);
}
