// Checks that each packed frame decodes to its PCM, and if so gives the host a receipt for it. A
// warp takes one frame.
//
// It relies on its argument and on the host's own table of spans, and on nothing in device memory.
// The encoder's table of blocks only says where to look for a frame, and all else comes from that
// frame's bits. src/gpu/encode_check.c then sees that the receipts leave nothing out.
#include "encode/variants.cuh"
#include "format/frame_header.h"
#include "subframe.cuh"
#include "sums.cuh"

namespace check {

// A header leaves to STREAMINFO only what it has no code for.
PORTABLE bool suits_plan(const frame_header &header, const plan &plan) {
    const audio_format format = plan.format;
    return header.format.channels == format.channels &&
           header.format.bits == (frame_depth_code(format.bits) ? format.bits : 0) &&
           header.format.sample_rate ==
               (frame_rate_code(format.sample_rate) ? format.sample_rate : 0) &&
           header.counts_samples == (plan.min_block != plan.max_block) &&
           header.samples <= plan.max_block;
}

// Whether the subframes, and the zeros that fill their last byte, are all that the frame has
// between its header and its CRC.
template <int BITS>
PORTABLE bool has_subframes_of(const pass &pass, frame_reader reader, const frame_header &header,
                               const uint8_t *pcm, uint32_t first_sample) {
    const audio_format format = pass.plan.format;
    reader.place += 8 * header.bytes;
    for (uint32_t channel = 0; channel < format.channels; channel++)
        if (!is_subframe_of(reader, signal<BITS>(pcm, format, header.mode, channel), header.samples,
                            subframe_depth(format.bits, header.mode, channel),
                            subframe_hints(&pass, first_sample, channel)))
            return false;
    return reader.take(-reader.place % 8) == 0 && reader.place + 8 * FRAME_CRC_BYTES == reader.end;
}

template <int BITS> PORTABLE void check_frames(const pass &pass) {
    const uint32_t index = warp_index(), span_index = index / pass.blocks_per_span;
    if (index >= pass.block_count)
        return;
    const block block = pass.blocks[index];
    const uint64_t offset = pass.offsets[index];
    if (!block.bytes || block.bytes > MAX_FRAME_BYTES || offset > pass.output_room ||
        block.bytes > pass.output_room - offset)
        return;
    const pass_span span = pass.host_spans[span_index];
    const uint8_t *frame = pass.output + offset;
    frame_header header;
    uint64_t flac_checksum;
    if (!has_right_crc({pass.output, offset, block.bytes}, flac_checksum) ||
        !frame_read_header(frame, block.bytes, &header) || !suits_plan(header, pass.plan))
        return;

    const uint64_t start =
        header.number * (header.counts_samples ? 1 : pass.plan.max_block) - span.position;
    if (start >= span.samples || header.samples > span.samples - start)
        return;
    const uint32_t sample_bytes = (uint32_t)SAMPLE_BYTES(pass.plan.format);
    const uint8_t *pcm = span.pcm + start * sample_bytes;
    const uint64_t pcm_checksum =
        pass.pcm
            ? warp_checksum({pass.pcm, (size_t)(pcm - pass.pcm), header.samples * sample_bytes})
            : 0;
    if (has_subframes_of<BITS>(pass, {frame, block.bytes}, header, pcm,
                               span_index * pass.span_pitch + (uint32_t)start) &&
        lane_index() == 0)
        pass.receipts[index] = {{header.samples, block.bytes},
                                (uint32_t)start,
                                (uint32_t)offset + block.bytes,
                                pcm_checksum,
                                flac_checksum};
}

} // namespace check

using check::check_frames;
KERNELS_BY_DEPTH(check_frames, 4, 4)
