// Decodes frames whose subframes have been located. A subframe is a chain of dependent steps, so a
// job takes as long as its longest subframe, however few it has. To keep the links short, parsing,
// predicting and storing each have warps of their own, which work at once on successive tiles.
#include "predict.cuh"
#include "residual_reader.cuh"
#include "store.cuh"

namespace decoder {

static_assert((int)FLAC_MAX_LPC_ORDER <= (int)TILE, "the warm-up samples fit the first tile");

template <class Value>
PORTABLE void read_warm_up(bit_reader reader, const subframe_header &header, Value *row) {
    reader.place = header.warm_up;
    ROLLED
    for (uint32_t i = 0; i < header.order; i++)
        row[i] = (Value)reader.take_signed(header.depth);
}

// Returns the place where the subframe ends.
template <class Value>
PORTABLE uint32_t parse_subframe(const group_frame &frame, const bit_reader &reader,
                                 const subframe_header &header, tile_ring<Value> &tiles,
                                 uint32_t group_samples) {
    __shared__ window_rings rings;
    read_warm_up(reader, header, tiles.row(0, lane_index()));
    residual_reader residual(reader, header, frame.samples, rings);
    uint32_t done = header.order;
    for_each_tile(PARSING, group_samples, [&](uint32_t first) {
        const uint32_t end = LESSER(first + TILE, frame.samples);
        while (done < end && !residual.bits.has_overrun()) {
            Value *to = tiles.row(first, lane_index()) + (done - first);
            done += residual.read(end - done,
                                  [=](uint32_t i, uint64_t folded) { to[i] = (Value)folded; });
        }
    });
    frame.damage_if(residual.bits.has_overrun());
    return residual.bits.place;
}

template <class Value> PORTABLE void decode_frames(const device_job &job) {
    __shared__ tile_ring<Value> tiles;
    const uint32_t channels = job.format.channels, channel = lane_index() % channels;
    const group_frame frame(job, lane_index() / channels);
    const uint32_t group_samples =
        warp_fold(frame.samples, [](uint32_t a, uint32_t b) { return GREATER(a, b); });
    if (warp_in_group() >= STORING)
        return store_frames(job, threadIdx.x - STORING * WARP, tiles, group_samples);

    located_frame &located = *frame.located;
    bit_reader reader(job, located.coded, frame.samples ? located.bounds[channel] : 0);
    subframe_header header = empty_subframe();
    if (frame.samples)
        header = take_subframe_header(reader, located, job.format.bits, channel);
    if (warp_in_group() == PREDICTING)
        return predict_subframes(frame, reader, header, tiles, group_samples);
    const uint32_t end = parse_subframe(frame, reader, header, tiles, group_samples);
    if (frame.samples && channel == channels - 1)
        located.bounds[channels] = end;
}

} // namespace decoder

// The variants are named for the most bits that they take.
static_assert(NARROW_DEPTH == 30, "a kernel's name states it");

KERNEL __launch_bounds__(DECODE_THREADS, 3) decode_frames_30(const device_job job) {
    decoder::decode_frames<int32_t>(job);
}

KERNEL __launch_bounds__(DECODE_THREADS) decode_frames_32(const device_job job) {
    decoder::decode_frames<int64_t>(job);
}
