// Turns residuals into samples.
#pragma once

#include "decode/cpu/batch.h"

static inline int32_t unfold(int32_t folded) {
    return (int32_t)((uint32_t)folded >> 1) ^ -(folded & 1);
}

static inline void predict_alone(struct channel *channel) {
    const int64_t half = INT64_C(1) << (channel->depth - 1);
    for (uint32_t i = channel->done; i < channel->count && !channel->overflows; i++) {
        int64_t sum = 0;
        for (uint32_t j = 0; j < channel->order; j++)
            sum += (int64_t)channel->weights[j] *
                   (channel->wide ? channel->wide[i - 1 - j] : channel->values[i - 1 - j]);
        const int64_t sample = (sum >> channel->shift) + unfold(channel->values[i]);
        channel->overflows = sample < -half || sample >= half;
        if (channel->wide)
            channel->wide[i] = sample;
        else
            channel->values[i] = (int32_t)sample;
    }
}

static inline void repeat_constant(struct channel *channel) {
    const uint32_t count = channel->count;
    if (channel->wide)
        for (uint32_t i = 1; i < count; i++)
            channel->wide[i] = channel->wide[0];
    else
        for (uint32_t i = 1; i < count; i++)
            channel->values[i] = channel->values[0];
}

static inline void predict_frames(struct batch *batch) {
    for (uint32_t n = 0; n < batch->frame_count; n++)
        for (uint32_t c = 0; c < batch->format.channels && frame_is_wanted(&batch->frames[n]);
             c++) {
            struct channel *channel = &batch->frames[n].channels[c];
            if (channel->kind == SUBFRAME_CONSTANT)
                repeat_constant(channel);
            else
                predict_alone(channel);
        }
}
