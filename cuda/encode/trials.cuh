// Sets up the search of a span's blocks.
#pragma once

#include "encode/model/pass.h"
#include "warp.cuh"

// A whole group makes these blocks the trials from `first_trial` on, and cuts them into slices.
PORTABLE void make_trials(const pass &pass, uint32_t span, const block *blocks, uint32_t count,
                          uint32_t first_trial) {
    uint32_t slice = span * pass.slices_per_span;
    const uint32_t slice_end = slice + pass.slices_per_span;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first_sample = span * pass.span_pitch + blocks[i].start,
                       samples = blocks[i].samples;
        if (threadIdx.x == 0)
            pass.trials[first_trial + i] = {first_sample, samples, slice};
        for (uint32_t t = threadIdx.x * SLICE; t < samples; t += GROUP * SLICE)
            pass.slice_places[slice + t / SLICE] = {
                first_sample + t, (uint16_t)LESSER(samples - t, (uint32_t)SLICE), t == 0};
        slice += DIVIDE_UP(samples, SLICE);
    }
    for (slice += threadIdx.x; slice < slice_end; slice += GROUP)
        pass.slice_places[slice] = {};
}
