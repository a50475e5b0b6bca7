// The state of the search for one signal of one block, and the choice among a block's signals. A
// signal is a channel, or the mid or side of a stereo pair.
#pragma once

#include "encode/model/plan.h"
#include "format/frame.h"

struct predictor {
    uint8_t order;
    uint8_t precision; // 0 for a fixed predictor
    uint16_t shift;
    int16_t coefficients[FLAC_MAX_LPC_ORDER]; // zero past the order
};

enum { MAX_PARTITIONS = 1 << MAX_SEARCHED_PARTITION_ORDER };

struct rice_coding {
    uint16_t partition_order;
    uint16_t field_bits; // of each parameter
    uint8_t parameters[MAX_PARTITIONS];
};

enum subframe_form { FORM_CONSTANT, FORM_VERBATIM, FORM_PREDICTED };

struct subframe {
    uint32_t samples;
    uint32_t wasted, bits; // the low bits that are always zero, and the depth without them
    uint32_t searching;    // in this round: see rounds.h
    uint32_t was_searched;
    uint32_t price; // its likely size in bits, from its fit alone

    // The smallest form found so far.
    uint32_t size; // in bits
    uint32_t form;
    struct predictor predictor;
    struct rice_coding rice;
};

// FLAC's fixed predictor of order n extends the polynomial through the last n samples, so its
// coefficients are binomial coefficients with alternating signs.
PORTABLE_TABLE struct predictor fixed_predictors[FLAC_MAX_FIXED_ORDER + 1] = {
    {0, 0, 0, {0}},
    {1, 0, 0, {1}},
    {2, 0, 0, {2, -1}},
    {3, 0, 0, {3, -3, 1}},
    {4, 0, 0, {4, -6, 4, -1}}};

enum { SIGNAL_LEFT, SIGNAL_RIGHT, SIGNAL_MID, SIGNAL_SIDE, STEREO_SIGNALS };

// (left + right) >> 1, without the overflow.
PORTABLE int32_t stereo_mid(int32_t left, int32_t right) {
    return (left & right) + ((left ^ right) >> 1);
}

PORTABLE bool tries_mid_side(const struct plan *plan) {
    return plan->signals != plan->format.channels;
}

PORTABLE uint32_t signal_bits(const struct plan *plan, uint32_t signal) {
    return plan->format.bits + (tries_mid_side(plan) && signal == SIGNAL_SIDE);
}

// The stream's block size, or 0 if it varies.
PORTABLE uint32_t fixed_block_size(const struct plan *plan) {
    return plan->min_block == plan->max_block ? plan->max_block : 0;
}

// Which bits some samples use. It tells their wasted bits, and whether they are constant.
struct bit_usage {
    uint32_t any, all; // the OR and the AND of their low 32 bits
    uint32_t signs;    // bit 0: some are not negative; bit 1: some are negative
};

// Of a number that is not 0.
PORTABLE uint32_t trailing_zeros(uint32_t bits) {
    uint32_t zeros = 0;
    while (!(bits >> zeros & 1))
        zeros++;
    return zeros;
}

PORTABLE uint32_t wasted_bits(struct bit_usage usage) {
    return usage.any ? trailing_zeros(usage.any) : 0;
}

PORTABLE struct bit_usage joined_bit_usage(struct bit_usage a, struct bit_usage b) {
    a.any |= b.any;
    a.all &= b.all;
    a.signs |= b.signs;
    return a;
}

// Starts from the constant form if that fits, and from the verbatim one if not.
PORTABLE void subframe_begin(struct subframe *subframe, uint32_t samples, uint32_t bits,
                             struct bit_usage usage) {
    const bool constant = usage.any == usage.all && usage.signs != 3;
    subframe->samples = samples;
    subframe->wasted = wasted_bits(usage);
    subframe->bits = bits - subframe->wasted;
    subframe->searching = !constant;
    subframe->was_searched = false;
    subframe->form = constant ? FORM_CONSTANT : FORM_VERBATIM;
    subframe->size =
        SUBFRAME_HEADER_BITS + subframe->wasted + (constant ? 1 : samples) * subframe->bits;
    subframe->price = subframe->size;
}

// The header's first byte; the count of wasted bits follows it in unary.
PORTABLE uint32_t subframe_header(const struct subframe *subframe) {
    uint32_t code = subframe->form == FORM_CONSTANT ? CODE_CONSTANT : CODE_VERBATIM;
    if (subframe->form == FORM_PREDICTED)
        code = (subframe->predictor.precision ? CODE_LPC : CODE_FIXED) + subframe->predictor.order;
    return code << 1 | (subframe->wasted != 0);
}

PORTABLE uint32_t residual_header(const struct rice_coding *rice) {
    return (uint32_t)(rice->field_bits - RICE_NARROW_FIELD) << 4 | rice->partition_order;
}

// How many samples are stored as they are.
PORTABLE uint32_t subframe_plain_samples(const struct subframe *subframe) {
    return subframe->form == FORM_CONSTANT   ? 1
           : subframe->form == FORM_VERBATIM ? subframe->samples
                                             : subframe->predictor.order;
}

// All of a predicted subframe's bits but its partitions.
PORTABLE uint32_t subframe_overhead(const struct subframe *subframe,
                                    const struct predictor *predictor) {
    return SUBFRAME_HEADER_BITS + subframe->wasted +
           predictor->order * (subframe->bits + predictor->precision) +
           (predictor->precision ? LPC_PRECISION_BITS + LPC_SHIFT_BITS : 0) + RESIDUAL_HEADER_BITS;
}

// The signal that a frame in this mode stores as `channel`.
PORTABLE uint32_t stored_signal(uint32_t mode, uint32_t channel) {
    if (mode == STEREO_LEFT_RIGHT)
        return channel;
    if (channel == 0)
        return mode == STEREO_LEFT_SIDE    ? SIGNAL_LEFT
               : mode == STEREO_SIDE_RIGHT ? SIGNAL_SIDE
                                           : SIGNAL_MID;
    return mode == STEREO_SIDE_RIGHT ? SIGNAL_RIGHT : SIGNAL_SIDE;
}

PORTABLE uint32_t stereo_mode_size(const uint32_t *sizes, uint32_t mode) {
    return sizes[stored_signal(mode, 0)] + sizes[stored_signal(mode, 1)];
}

PORTABLE uint32_t smallest_stereo_mode(const uint32_t *sizes) {
    uint32_t best = STEREO_LEFT_RIGHT, best_size = UINT32_MAX;
    UNROLLED
    for (uint32_t mode = 0; mode < STEREO_MODE_COUNT; mode++)
        if (stereo_mode_size(sizes, mode) < best_size) {
            best = mode;
            best_size = stereo_mode_size(sizes, mode);
        }
    return best;
}

// A frame whose channels are all constant is the only kind that takes less than a bit a sample. To
// limit the bitrate, this gives such a block's first channel a residual, all of zeros, and returns
// true. Call it before the first round of the search.
PORTABLE bool limit_min_bitrate(const struct plan *plan, struct subframe *block) {
    if (!plan->limit_min_bitrate || block->samples == 1)
        return false;
    for (uint32_t channel = 0; channel < plan->format.channels; channel++)
        if (block[channel].form != FORM_CONSTANT)
            return false;
    block->form = FORM_PREDICTED;
    block->predictor = fixed_predictors[1];
    block->rice.partition_order = 0;
    block->rice.field_bits = RICE_NARROW_FIELD;
    block->rice.parameters[0] = 0;
    block->size = block->price =
        subframe_overhead(block, &block->predictor) + RICE_NARROW_FIELD + block->samples - 1;
    if (tries_mid_side(plan)) // every mode but left and right stores the side
        block[SIGNAL_SIDE].size = block[SIGNAL_SIDE].price = UINT32_MAX / 2;
    return true;
}

PORTABLE enum stereo_mode select_stereo_mode(const struct plan *plan,
                                             const struct subframe *block) {
    if (!tries_mid_side(plan))
        return STEREO_LEFT_RIGHT;
    const uint32_t sizes[] = {block[0].size, block[1].size, block[2].size, block[3].size};
    return (enum stereo_mode)smallest_stereo_mode(sizes);
}
