#include "container/foreign_extra.h"

#include "base/bytes.h"
#include "container/foreign_blocks.h"

enum { FIXED_BYTES = APPLICATION_ID_BYTES + 8 + 1 + FLAC_MAX_CHANNELS, LENGTH_BYTES = 4 };

bool foreign_extra_add(struct input *original, const struct foreign_extra *extra,
                       struct failure *failure) {
    uint64_t bytes = FIXED_BYTES;
    for (size_t i = 0; i < STRETCHES; i++)
        bytes += LENGTH_BYTES + extra->stretches[i].end - extra->stretches[i].start;
    if (bytes > BLOCK_MAX_BYTES)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "it is irregular, and has 16 MiB or more around its audio");
    if (!reader_count_metadata(original, bytes, failure))
        return false;
    struct block *block =
        block_list_append(&original->facts.blocks, BLOCK_APPLICATION, (size_t)bytes, failure);
    if (!block)
        return false;
    uint8_t *out = store_bytes(block->body, FOREIGN_EXTRA_ID, APPLICATION_ID_BYTES);
    out = store_be(out, extra->samples, 8);
    out = store_be(out, extra->headroom, 1);
    out = store_bytes(out, extra->speakers.order, FLAC_MAX_CHANNELS);
    for (size_t i = 0; i < STRETCHES; i++) {
        const size_t count = (size_t)(extra->stretches[i].end - extra->stretches[i].start);
        out = store_be(out, count, LENGTH_BYTES);
        if (!source_read(&original->source, extra->stretches[i].start, out, count, failure))
            return false;
        out += count;
    }
    return true;
}

static bool is_an_order(const struct speakers *speakers, uint32_t channels) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < channels; i++)
        if (speakers->order[i] < channels)
            seen |= 1U << speakers->order[i];
    return seen == (1U << channels) - 1 ||
           view_is_zero((struct view){speakers->order, FLAC_MAX_CHANNELS});
}

bool foreign_extra_load(struct foreign_extra *extra, const struct block *block, uint32_t channels) {
    if (block->bytes < FIXED_BYTES)
        return false;
    const uint8_t *fields = block->body + APPLICATION_ID_BYTES;
    *extra = (struct foreign_extra){.samples = load_be(fields, 8), .headroom = fields[8]};
    memcpy(extra->speakers.order, fields + 9, FLAC_MAX_CHANNELS);
    uint64_t at = FIXED_BYTES;
    for (size_t i = 0; i < STRETCHES; i++) {
        const uint64_t start = at + LENGTH_BYTES;
        if (start > block->bytes)
            return false;
        at = start + load_be(block->body + at, LENGTH_BYTES);
        extra->stretches[i] = (struct span){start, at};
    }
    return at == block->bytes && is_an_order(&extra->speakers, channels);
}
