// Stereo decorrelation and the removal of wasted bits, done as a signal is loaded: that costs less
// than storing mid and side.
#pragma once

#include "warp.cuh"

// A signal, from the start of one chunk. `Sample` holds the sum of two channels' values.
template <typename Sample> struct signal_source {
    const int32_t *first, *second;
    int32_t second_factor;
    uint32_t shift;
    bool has_second; // alike for all of a plan's signals, so that threads do not diverge

    __device__ __forceinline__ signal_source(const pass &pass, uint32_t chunk, uint32_t signal,
                                             uint32_t wasted) {
        const size_t plane = (size_t)pass.chunk_count * CHUNK;
        has_second = tries_mid_side(&pass.plan);
        const bool mixed = has_second && signal >= SIGNAL_MID;
        first = pass.planes + (size_t)chunk * CHUNK + (mixed ? 0 : signal) * plane;
        second = first + (mixed ? plane : 0);
        second_factor = !mixed ? 0 : signal == SIGNAL_MID ? 1 : -1;
        shift = wasted + (second_factor == 1);
    }

    __device__ __forceinline__ Sample mix(int32_t a, int32_t b) const {
        return ((Sample)b * second_factor + a) >> shift;
    }

    __device__ __forceinline__ Sample at(int32_t t) const {
        return mix(__ldg(first + t), __ldg(second + t));
    }

    // `t` is a multiple of 4.
    __device__ __forceinline__ void load_four(int32_t t, Sample *samples) const {
        const int4 a = __ldg((const int4 *)(first + t));
        const int4 b = has_second ? __ldg((const int4 *)(second + t)) : a;
        samples[0] = mix(a.x, b.x);
        samples[1] = mix(a.y, b.y);
        samples[2] = mix(a.z, b.z);
        samples[3] = mix(a.w, b.w);
    }
};
