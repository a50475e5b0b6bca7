// Turns residuals into samples.
#pragma once

#include "decode/cpu/lanes.h"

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

// Lists the channels that suit the lanes, highest order first, and predicts the others.
static inline uint32_t line_up(struct batch *batch, struct channel **queue) {
    const uint32_t channels = batch->format.channels;
    uint32_t count = 0;
    for (uint32_t i = 0; i < batch->frame_count * channels; i++) {
        struct channel *channel = &batch->channels[i];
        if (!frame_is_wanted(&batch->frames[i / channels]))
            continue;
        if (channel->kind == SUBFRAME_CONSTANT) {
            repeat_constant(channel);
        } else if (channel->wide) {
            predict_alone(channel);
        } else {
            uint32_t place = count++;
            for (; place && queue[place - 1]->order < channel->order; place--)
                queue[place] = queue[place - 1];
            queue[place] = channel;
        }
    }
    return count;
}

// The lanes run until their shortest channel is nearly done, and the next in line takes its place.
static inline void predict_frames(struct batch *batch) {
    struct channel *queue[BATCH_MAX_CHANNELS];
    for (uint32_t count = line_up(batch, queue); count;) {
        uint32_t waiting = 0, steps = FLAC_MAX_BLOCK;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t left = queue[i]->count - queue[i]->done;
            if (left < TILE || queue[i]->overflows) {
                predict_alone(queue[i]);
                continue;
            }
            if (waiting < MAX_LANES)
                steps = LESSER(steps, left / TILE * TILE);
            queue[waiting++] = queue[i];
        }
        if ((count = waiting))
            predict_in_lanes(queue, LESSER(count, MAX_LANES), steps);
    }
}
