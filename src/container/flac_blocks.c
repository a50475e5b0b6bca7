#include "container/flac_blocks.h"

#include "base/bytes.h"
#include "base/portable.h"
#include "container/set_facts.h"
#include "format/stream_header.h"

enum { FORBIDDEN_BLOCK = 127 };

static bool read_streaminfo(struct input *input, struct view body, struct failure *failure) {
    if (body.count != STREAMINFO_BYTES)
        return fail(failure, FLACUDA_ERROR_INPUT, "the STREAMINFO block is damaged");
    const struct streaminfo info = input->facts.flac.info = streaminfo_load(body.bytes);
    return facts_set_format(input, info.format, failure);
}

static bool read_block(struct input *input, uint64_t *offset, uint8_t type, size_t bytes,
                       bool is_first, struct failure *failure) {
    struct input_facts *facts = &input->facts;
    if (is_first != (type == BLOCK_STREAMINFO) || type == FORBIDDEN_BLOCK ||
        (type == BLOCK_APPLICATION && bytes < 4))
        return fail(failure, FLACUDA_ERROR_INPUT, "the metadata is damaged");
    const bool is_needed = type != BLOCK_PADDING;
    if (is_needed && !reader_count_metadata(input, bytes, failure))
        return false;
    const struct view body = source_view(&input->source, *offset, is_needed ? bytes : 0);
    *offset += bytes;
    if (is_needed ? body.count < bytes : !source_reaches(&input->source, *offset))
        return fail(failure, FLACUDA_ERROR_INPUT, "a metadata block runs past the end of the file");
    if (type == BLOCK_PADDING)
        facts->padding_bytes = LESSER(facts->padding_bytes + bytes, BLOCK_MAX_BYTES);
    if (is_first)
        return read_streaminfo(input, body, failure);
    if (type == BLOCK_SEEKTABLE)
        return facts->flac.seek_table.points ||
               seek_table_load(&facts->flac.seek_table, body.bytes, bytes, failure);
    return !is_needed || block_list_add(&facts->blocks, type, body.bytes, bytes, failure);
}

bool flac_blocks_read(struct input *input, uint64_t *offset, struct failure *failure) {
    for (size_t count = 0; count < STREAM_HEADER_MAX_BLOCKS; count++) {
        const struct view header = source_view(&input->source, *offset, BLOCK_HEADER_BYTES);
        if (header.count < BLOCK_HEADER_BYTES)
            return fail(failure, FLACUDA_ERROR_INPUT, "the file is cut short in its metadata");
        const uint8_t flags = header.bytes[0];
        *offset += BLOCK_HEADER_BYTES;
        if (!read_block(input, offset, flags & ~LAST_BLOCK_FLAG, load_be(header.bytes + 1, 3),
                        count == 0, failure))
            return false;
        if (flags & LAST_BLOCK_FLAG)
            return true;
    }
    return fail(failure, FLACUDA_ERROR_INPUT, "there are more than %d metadata blocks",
                STREAM_HEADER_MAX_BLOCKS);
}
