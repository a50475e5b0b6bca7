#include "format/stream_header.h"

#include <string.h>

#include "base/bytes.h"
#include "base/portable.h"

void stream_header_add_frame(struct stream_header *header, uint32_t samples, uint32_t bytes) {
    seek_table_add_frame(&header->seek_table, header->samples, samples, header->frame_bytes);
    struct streaminfo *info = &header->info;
    info->smallest_frame = header->samples ? LESSER(info->smallest_frame, bytes) : bytes;
    info->largest_frame = GREATER(info->largest_frame, bytes);
    header->samples += samples;
    header->frame_bytes += bytes;
}

static size_t block_count(const struct stream_header *header) {
    return header->blocks ? header->blocks->count : 0;
}

size_t stream_header_bytes(const struct stream_header *header) {
    size_t bytes = STREAM_HEADER_MIN_BYTES;
    if (header->seek_table.size)
        bytes += BLOCK_HEADER_BYTES + header->seek_table.size * SEEK_POINT_BYTES;
    for (size_t i = 0; i < block_count(header); i++)
        bytes += BLOCK_HEADER_BYTES + header->blocks->blocks[i].bytes;
    if (header->padding_bytes)
        bytes += BLOCK_HEADER_BYTES + header->padding_bytes;
    return bytes;
}

bool stream_header_check(const struct stream_header *header, struct failure *failure) {
    const size_t blocks =
        1 + (header->seek_table.size > 0) + block_count(header) + (header->padding_bytes > 0);
    if (blocks > STREAM_HEADER_MAX_BLOCKS)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "the output would have more than %d metadata blocks", STREAM_HEADER_MAX_BLOCKS);
    return stream_header_bytes(header) <= STREAM_HEADER_MAX_BYTES ||
           fail(failure, FLACUDA_ERROR_ARGUMENT,
                "the output's metadata would be over the limit of %d MiB",
                STREAM_HEADER_MAX_BYTES >> 20);
}

struct block_cursor {
    uint8_t *latest, *next;
};

// Returns where the block's body goes.
static uint8_t *begin_block(struct block_cursor *cursor, uint8_t type, size_t bytes) {
    cursor->latest = cursor->next;
    cursor->latest[0] = type;
    store_be(cursor->latest + 1, bytes, 3);
    cursor->next += BLOCK_HEADER_BYTES + bytes;
    return cursor->latest + BLOCK_HEADER_BYTES;
}

void stream_header_store(const struct stream_header *header, uint8_t *out) {
    static const uint8_t marker[MARKER_BYTES] = {'f', 'L', 'a', 'C'};
    memcpy(out, marker, sizeof marker);
    struct block_cursor cursor = {.next = out + sizeof marker};
    streaminfo_store(&header->info, begin_block(&cursor, BLOCK_STREAMINFO, STREAMINFO_BYTES));

    const struct seek_table *table = &header->seek_table;
    if (table->size)
        seek_table_store(table,
                         begin_block(&cursor, BLOCK_SEEKTABLE, table->size * SEEK_POINT_BYTES));
    for (size_t i = 0; i < block_count(header); i++) {
        const struct block *block = &header->blocks->blocks[i];
        uint8_t *body = begin_block(&cursor, block->type, block->bytes);
        if (block->bytes)
            memcpy(body, block->body, block->bytes);
    }
    if (header->padding_bytes)
        memset(begin_block(&cursor, BLOCK_PADDING, header->padding_bytes), 0,
               header->padding_bytes);
    cursor.latest[0] |= LAST_BLOCK_FLAG;
}
