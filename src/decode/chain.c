#include "decode/chain.h"

#include <string.h>

enum { SYNC_BYTE = 0xFF, SUBFRAME_OVERHEAD_BYTES = 256 };

bool chain_admits(const struct chain *chain, const struct frame_header *header) {
    const struct audio_format stated = header->format, format = chain->info.format;
    return stated.channels == format.channels && (!stated.bits || stated.bits == format.bits) &&
           (!stated.sample_rate || stated.sample_rate == format.sample_rate);
}

size_t chain_find_header(const struct chain *chain, struct view bytes, size_t from, size_t before,
                         struct frame_header *header) {
    for (; from < before; from++) {
        const uint8_t *sync = memchr(bytes.bytes + from, SYNC_BYTE, before - from);
        if (!sync)
            break;
        from = (size_t)(sync - bytes.bytes);
        if (frame_read_header(sync, bytes.count - from, header) && chain_admits(chain, header))
            return from;
    }
    return before;
}

size_t chain_frame_room(const struct chain *chain, uint32_t samples) {
    const struct audio_format format = chain->info.format;
    const size_t verbatim = (size_t)samples * (format.bits + 1) / 8 + SUBFRAME_OVERHEAD_BYTES;
    return 2 * verbatim * format.channels;
}

size_t chain_frame_limit(const struct chain *chain, uint32_t samples) {
    const size_t stated =
        LESSER(chain->info.largest_frame + 1, chain_frame_room(chain, FLAC_MAX_BLOCK));
    return GREATER(chain_frame_room(chain, samples), stated);
}

static bool counts_samples(const struct chain *chain, const struct frame_header *header) {
    return header->counts_samples || chain->is_old_style;
}

struct frame_cursor chain_reckon(const struct chain *chain, struct frame_cursor earlier,
                                 uint64_t offset, const struct frame_header *header) {
    const uint64_t unit = counts_samples(chain, header) ? 1 : chain->block;
    return (struct frame_cursor){
        offset, earlier.position + (header->number - earlier.number) * unit, header->number};
}

struct frame_cursor chain_step(const struct chain *chain, struct frame_cursor cursor,
                               const struct frame_header *header, size_t bytes) {
    return (struct frame_cursor){cursor.offset + bytes, cursor.position + header->samples,
                                 header->number +
                                     (counts_samples(chain, header) ? header->samples : 1)};
}

struct coded_frame chain_clip(const struct chain *chain, uint64_t position, uint32_t samples,
                              struct wanted_samples wanted) {
    const uint64_t start = GREATER(position, wanted.start);
    const uint64_t end = LESSER(position + samples, wanted.end);
    struct coded_frame frame = {.samples = samples, .pcm_offset = wanted.pcm_offset};
    if (start < end) {
        frame.skipped = (uint32_t)(start - position);
        frame.kept = (uint32_t)(end - start);
        frame.pcm_offset += (uint32_t)((start - wanted.start) * SAMPLE_BYTES(chain->info.format));
    }
    return frame;
}
