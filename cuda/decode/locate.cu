// Finds where each subframe starts, by passing over the one before it. A lane takes a frame.
#include "format/frame_header.h"
#include "residual_reader.cuh"

namespace decoder {

PORTABLE void locate(const device_job &job, coded_frame coded, located_frame &frame) {
    __shared__ window_rings rings;
    coded.bytes = LESSER(coded.bytes, (uint32_t)MAX_DEVICE_FRAME_BYTES);
    frame.coded = coded;
    frame_header header = {};
    frame_read_header(job.flac + coded.offset, coded.bytes, &header);
    frame.mode = header.mode;
    bit_reader bits(job, coded, frame_start(coded) + 8 * header.bytes);

    // Decoding finds the end of the last one.
    const uint32_t to_skip = job.format.channels - (coded.kept != 0);
    frame.bounds[0] = bits.place;
    for (uint32_t channel = 0; channel < to_skip; channel++) {
        const subframe_header subframe =
            take_subframe_header(bits, frame, job.format.bits, channel);
        residual_reader residual(bits, subframe, coded.samples, rings);
        residual.skip(coded.samples - subframe.order);
        frame.bounds[channel + 1] = bits.place = residual.bits.place;
    }
    frame.is_damaged = bits.has_overrun();
}

} // namespace decoder

KERNEL __launch_bounds__(WARP) locate_subframes(const device_job job) {
    if (thread_index() < job.frame_count)
        decoder::locate(job, job.frames[thread_index()], job.located[thread_index()]);
}
