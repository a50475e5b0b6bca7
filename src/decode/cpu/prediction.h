// Turns a batch's residuals into samples, in lanes wherever that is quicker.
#pragma once

#include "decode/cpu/lanes.h"

// Up to this order, a step takes less time in integers than in a lane.
enum { MAX_LONE_ORDER = 8 };

static inline int32_t unfold(int32_t folded) {
    return (int32_t)((uint32_t)folded >> 1) ^ -(folded & 1);
}

// Stops at a sample that does not fit, so that no sum can overflow.
PORTABLE void predict_rest(struct channel *channel, size_t order, bool is_wide) {
    const struct channel copy = *channel; // which stores cannot alias
    const uint64_t half = UINT64_C(1) << (copy.depth - 1);
    int64_t latest = !order ? 0 : is_wide ? copy.wide[copy.done - 1] : copy.values[copy.done - 1];
    for (size_t i = copy.done; i < copy.count; i++) {
        int64_t sum = 0;
        for (size_t j = order; j > 1; j--)
            sum += copy.weights[j - 1] * (is_wide ? copy.wide[i - j] : copy.values[i - j]);
        latest = ((sum + copy.weights[0] * latest) >> copy.shift) + unfold(copy.values[i]);
        if (latest + half >= 2 * half) {
            channel->overflows = true;
            return;
        }
        if (is_wide)
            copy.wide[i] = latest;
        else
            copy.values[i] = (int32_t)latest;
    }
}

static inline void predict_alone(struct channel *channel) {
    if (channel->done == channel->count || channel->overflows)
        return;
    if (channel->wide) {
        predict_rest(channel, channel->order, true);
        return;
    }
    // A loop of its own for each low order.
    FULLY_UNROLLED
    for (uint32_t order = 0; order <= MAX_LONE_ORDER; order++)
        if (channel->order == order)
            predict_rest(channel, order, false);
    if (channel->order > MAX_LONE_ORDER)
        predict_rest(channel, channel->order, false);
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

// Queues the channels that suit the lanes, and finishes the others. Lanes work to their highest
// order, so the queue is sorted by that.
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

// Finishes the channels that the lanes can take no further, and returns how many others are left.
static inline uint32_t thin_out(struct channel **queue, uint32_t count) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (queue[i]->count - queue[i]->done < TILE || queue[i]->overflows)
            predict_alone(queue[i]);
        else
            queue[left++] = queue[i];
    }
    return left;
}

static inline void predict_frames(struct batch *batch) {
    struct channel *queue[BATCH_MAX_CHANNELS];
    for (uint32_t count = line_up(batch, queue); (count = thin_out(queue, count));) {
        if (count == 1 && queue[0]->order <= MAX_LONE_ORDER) {
            predict_alone(queue[0]);
            return;
        }
        predict_in_lanes(queue, LESSER(count, MAX_LANES));
    }
}
