#include "format/stream_header.h"

#include <string.h>

#include "base/portable.h"
#include "format/bytes.h"

void stream_header_add_frame(struct stream_header *header, uint32_t samples, uint32_t bytes) {
    seek_table_add_frame(&header->seek_table, header->samples, samples, header->frame_bytes);
    header->smallest_frame = header->samples ? LESSER(header->smallest_frame, bytes) : bytes;
    header->largest_frame = GREATER(header->largest_frame, bytes);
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

static void store_streaminfo(const struct stream_header *header, uint64_t samples,
                             const uint8_t md5[MD5_BYTES], uint8_t *out) {
    const struct audio_format format = header->format;
    store_be(out, header->min_block, 2);
    store_be(out + 2, header->max_block, 2);
    store_be(out + 4, header->smallest_frame, 3);
    store_be(out + 7, header->largest_frame, 3);
    store_be(out + STREAMINFO_FORMAT,
             (uint64_t)format.sample_rate << 44 | (uint64_t)(format.channels - 1) << 41 |
                 (uint64_t)(format.bits - 1) << 36 | samples,
             8);
    memcpy(out + STREAMINFO_MD5, md5, MD5_BYTES);
}

void stream_header_store(const struct stream_header *header, uint64_t samples,
                         const uint8_t md5[MD5_BYTES], uint8_t *out) {
    static const uint8_t marker[MARKER_BYTES] = {'f', 'L', 'a', 'C'};
    memcpy(out, marker, sizeof marker);
    struct block_cursor cursor = {.next = out + sizeof marker};
    store_streaminfo(header, samples, md5,
                     begin_block(&cursor, BLOCK_STREAMINFO, STREAMINFO_BYTES));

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
