// Joins the channels of a tile, and stores the kept samples as canonical PCM.
#pragma once

#include "pcm/clip_value.cuh"
#include "tiles.cuh"

namespace decoder {

// Every channel is one subframe, its base, plus a share of the side channel.
struct channel_recipe {
    uint32_t base, side; // subframes of the frame
    int32_t sign;        // of the share; 0 for none
    int32_t halves;      // 1 if the share is half, rounded up

    MEMBER channel_recipe(stereo_mode mode, uint32_t channel) {
        const bool is_joint = mode != STEREO_LEFT_RIGHT;
        base = is_joint ? mode == STEREO_SIDE_RIGHT : channel;
        side = is_joint ? 1 - base : channel;
        halves = mode == STEREO_MID_SIDE;
        sign = channel == base && !halves ? 0 : channel ? -1 : 1;
    }

    template <class Value> MEMBER Value join(Value base_value, Value side_value) const {
        typedef std::make_unsigned_t<Value> Wrapping; // as a damaged frame's values may
        const Value share = (Value)((Wrapping)side_value * sign + halves) >> halves;
        return (Value)((Wrapping)base_value + share);
    }
};

// A thread keeps to one channel of one frame, and takes every STORING_WARPS-th sample. A frame's
// threads are neighbours, in the order of their values in the PCM.
template <class Value>
PORTABLE void store_with(const device_job &job, uint32_t thread, tile_ring<Value> &tiles,
                         uint32_t group_samples, uint32_t width) {
    const uint32_t channels = job.format.channels, channel = thread % channels;
    const uint32_t phase = thread / channels % STORING_WARPS;
    const uint32_t index = thread / channels / STORING_WARPS;
    const group_frame frame(job, index);
    const coded_frame coded = frame.located->coded;
    const channel_recipe recipe(frame.located->mode, channel);
    uint8_t *const pcm = job.pcm + coded.pcm_offset + channel * width;
    const int32_t step = (int32_t)(channels * width);
    depth_check<Value> check(job.format.bits);
    for_each_tile(STORING, group_samples, [&](uint32_t first) {
        if (first >= frame.samples)
            return;
        const Value *base = tiles.row(first, index * channels + recipe.base) + phase;
        const Value *side = tiles.row(first, index * channels + recipe.side) + phase;
        const int32_t left = (int32_t)(frame.samples - first - phase);
        const int32_t place = (int32_t)(first + phase - coded.skipped);
        uint8_t *to = pcm + place * step;
        UNROLLED
        for (int32_t i = 0; i < TILE; i += STORING_WARPS, to += STORING_WARPS * step) {
            const Value value = recipe.join(base[i], side[i]);
            if (i < left)
                check.add(value);
            if ((uint32_t)(place + i) < coded.kept)
                store_value(to, (int32_t)value, width);
        }
    });
    frame.damage_if(check.has_misfit());
}

template <class Value>
PORTABLE void store_frames(const device_job &job, uint32_t thread, tile_ring<Value> &tiles,
                           uint32_t group_samples) {
    const uint32_t width = sizeof(Value) > 4 ? 4 : VALUE_BYTES(job.format);
    WITH_CONSTANT_WIDTH(width, store_with, job, thread, tiles, group_samples);
}

} // namespace decoder
