// The state of the search for one signal of one block, and the choice among a block's signals. A
// signal is a channel, or the mid or side of a stereo pair.
#pragma once

#include <string.h>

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

// The shortlisted predictors, one priced with a floor under its error, the lattice's, and the fixed
// ones: see candidates.h.
enum { MAX_CANDIDATES = MAX_SHORTLISTED + 2 + FLAC_MAX_FIXED_ORDER + 1 };

struct subframe {
    uint32_t samples;
    uint32_t wasted, bits; // the low bits that are always zero, and the depth without them
    uint32_t searching;    // false once no predictor is worth trying
    uint32_t price;        // its likely size in bits, from its fit alone

    // The smallest form found so far.
    uint32_t size; // in bits
    uint32_t form;
    struct predictor predictor;
    struct rice_coding rice;

    uint32_t candidate_count; // in this round of the search
    struct predictor candidates[MAX_CANDIDATES];
};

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

PORTABLE uint32_t wasted_bits(struct bit_usage usage) {
    uint32_t wasted = 0;
    while (usage.any && !(usage.any >> wasted & 1))
        wasted++;
    return wasted;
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
    memset(&block->predictor, 0, sizeof block->predictor);
    block->form = FORM_PREDICTED;
    block->predictor.order = 1;
    block->predictor.coefficients[0] = 1;
    block->rice.partition_order = 0;
    block->rice.field_bits = RICE_NARROW_FIELD;
    block->rice.parameters[0] = 0;
    block->size = block->price =
        subframe_overhead(block, &block->predictor) + RICE_NARROW_FIELD + block->samples - 1;
    if (tries_mid_side(plan)) // every mode but left and right stores the side
        block[SIGNAL_SIDE].size = block[SIGNAL_SIDE].price = UINT32_MAX / 2;
    return true;
}

// Before a round of the search, ends it for the signals that only unlikely stereo modes would
// store. The first round goes by prices, with the plan's slack. Later ones go by measured sizes,
// with little slack, since a refit gains little.
PORTABLE void drop_unlikely_signals(const struct plan *plan, struct subframe *block,
                                    uint32_t round) {
    enum { REFIT_SLACK = 4 };
    if (!tries_mid_side(plan))
        return;
    uint32_t sizes[STEREO_SIGNALS], wanted = 0;
    for (uint32_t signal = 0; signal < STEREO_SIGNALS; signal++)
        sizes[signal] = round ? block[signal].size : block[signal].price;
    const uint32_t slack = round ? (uint32_t)REFIT_SLACK : plan->stereo_slack;
    const uint32_t limit =
        stereo_mode_size(sizes, smallest_stereo_mode(sizes)) + block->samples * slack / 64;
    for (uint32_t mode = 0; mode < STEREO_MODE_COUNT; mode++)
        if (stereo_mode_size(sizes, mode) <= limit)
            wanted |= 1u << stored_signal(mode, 0) | 1u << stored_signal(mode, 1);
    for (uint32_t signal = 0; signal < STEREO_SIGNALS; signal++)
        block[signal].searching &= wanted >> signal;
}

PORTABLE enum stereo_mode select_stereo_mode(const struct plan *plan,
                                             const struct subframe *block) {
    if (!tries_mid_side(plan))
        return STEREO_LEFT_RIGHT;
    const uint32_t sizes[] = {block[0].size, block[1].size, block[2].size, block[3].size};
    return (enum stereo_mode)smallest_stereo_mode(sizes);
}
