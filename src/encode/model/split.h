// Finds the cheapest way to cut a span into blocks that start at multiples of a granule. This
// prices every such block from its slices' summaries. Each back end then finds the cheapest path
// through the span by dynamic programming, from its end.
#pragma once

#include "encode/model/fit.h"

// How many block sizes there are to choose from.
PORTABLE uint32_t split_lengths(const struct plan *plan) {
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a plan has no blocks of 0 samples
    return plan->max_block / plan->min_block;
}

// The plan that blocks are priced by: the same, at no higher order than QUICK_ORDER.
PORTABLE struct plan pricing_plan(const struct plan *plan) {
    struct plan pricing = *plan;
    pricing.analysis_order = LESSER(plan->analysis_order, (uint32_t)QUICK_ORDER);
    return pricing;
}

// Roughly the bits of a slice, less a constant. Their sums over a span choose the one stereo mode
// in which all its blocks are priced.
PORTABLE uint32_t slice_price(const double *slice, size_t stride) {
    return (uint32_t)(slice[SLICE_LOG_SCALE * stride] + 2 * SLICE);
}

// The distances, in doubles, from a slice to the next in its granule, and to the same one in the
// next granule.
struct slice_strides {
    size_t place, granule;
};

// Prices the blocks of each length that start at each lane's granule, with `samples_left` in its
// span. Slices past the span's end are empty. The price of length l + 1 goes in row l.
PORTABLE void price_blocks(const struct plan *plan, uint32_t signal, struct column slice,
                           struct slice_strides next, real samples_left, struct column prices,
                           const int order) {
    real steps[MATRIX_SIZE(QUICK_ORDER)], matrix[MATRIX_SIZE(QUICK_ORDER)];
    const real bits = real_of(signal_bits(plan, signal));
    struct block_totals totals = no_totals();
    clear_matrix(steps, order);
    for (uint32_t row = 0;
         row < split_lengths(plan) && any_lane(samples_left > (double)(row * plan->min_block));
         row++) {
        for (uint32_t place = 0; place < plan->min_block / SLICE; place++)
            add_slice(steps, &totals, column_moved(slice, row * next.granule + place * next.place),
                      order);
        matrix_from_steps(matrix, steps, order);
        ldl_decompose(matrix, order);
        const real samples = real_min(samples_left, real_of((row + 1) * plan->min_block));
        column_set(prices, (int)row,
                   price_subframe(matrix, totals, steps[0], samples, bits, order));
    }
}

// The bits of a frame whose channels' prices lie `channel_step` doubles apart.
PORTABLE uint32_t frame_price(const struct plan *plan, const double *prices, size_t channel_step,
                              uint32_t samples) {
    enum { TYPICAL_HEADER_BITS = 92 }; // with the padding and the CRC
    uint32_t total = TYPICAL_HEADER_BITS + 8 * frame_block_extra_bytes(samples);
    for (uint32_t channel = 0; channel < plan->format.channels; channel++)
        total += (uint32_t)prices[channel * channel_step];
    return total;
}

// A path is a way to cut the rest of a span into blocks. Its key is its price above its first
// block's length in granules, so the least key is the best path. This puts a block in front of the
// path with `rest_key`.
PORTABLE uint64_t path_key(uint64_t rest_key, uint32_t price, uint32_t length) {
    return ((rest_key >> 8) + price) << 8 | length;
}

PORTABLE uint32_t path_first_length(uint64_t key) {
    return key & 0xFF;
}
