// From canonical PCM to signals, mid and side included.
#pragma once

#include "encode/model/subframe.h"
#include "pcm/sample.h"

PORTABLE void unpack_stereo(const uint8_t *restrict pcm, size_t samples, double *restrict lefts,
                            double *restrict rights, double *restrict mids, double *restrict sides,
                            const uint32_t width) {
    for (size_t t = 0; t < samples; t++) {
        const int32_t left = load_value(pcm + 2 * t * width, width);
        const int32_t right = load_value(pcm + (2 * t + 1) * width, width);
        lefts[t] = left;
        rights[t] = right;
        mids[t] = stereo_mid(left, right);
        sides[t] = (double)left - right;
    }
}

PORTABLE void unpack_channel(const uint8_t *restrict pcm, size_t samples, double *restrict signal,
                             const size_t channels, const uint32_t width) {
    for (size_t t = 0; t < samples; t++)
        signal[t] = load_value(pcm + t * channels * width, width);
}

PORTABLE void unpack_width(const struct plan *plan, const uint8_t *pcm, uint32_t samples,
                           double *signals, size_t pitch, const uint32_t width) {
    if (tries_mid_side(plan))
        unpack_stereo(pcm, samples, signals, signals + SIGNAL_RIGHT * pitch,
                      signals + SIGNAL_MID * pitch, signals + SIGNAL_SIDE * pitch, width);
    else if (plan->signals == 1)
        unpack_channel(pcm, samples, signals, 1, width);
    else
        for (size_t c = 0; c < plan->signals; c++)
            unpack_channel(pcm + c * width, samples, signals + c * pitch, plan->signals, width);
}

static void unpack(const struct plan *plan, const uint8_t *pcm, uint32_t samples, double *signals,
                   size_t pitch) {
    WITH_CONSTANT_WIDTH(VALUE_BYTES(plan->format), unpack_width, plan, pcm, samples, signals,
                        pitch);
}
