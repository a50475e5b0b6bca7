// Finds the cheapest ways to cut each span into blocks, by their prices.
#include "columns.cuh"
#include "encode/model/split.h"
#include "variants.cuh"

// A warp takes one span.
KERNEL __launch_bounds__(GROUP) choose_priced_mode(const pass pass) {
    const uint32_t span = warp_index();
    if (span >= pass.span_count)
        return;
    uint32_t mode = STEREO_LEFT_RIGHT;
    if (tries_mid_side(&pass.plan)) {
        const uint32_t slices = DIVIDE_UP(pass.spans[span].samples, SLICE);
        uint32_t prices[STEREO_SIGNALS];
        UNROLLED
        for (uint32_t signal = 0; signal < STEREO_SIGNALS; signal++) {
            uint32_t sum = 0;
            for (uint32_t i = lane_index(); i < slices; i += WARP) {
                const column slice =
                    slice_column(pass, (span * pass.slices_per_span + i) * STEREO_SIGNALS + signal);
                sum += slice_price(slice.top, slice.stride);
            }
            prices[signal] = warp_sum(sum);
        }
        mode = smallest_stereo_mode(prices);
    }
    if (lane_index() == 0)
        pass.span_states[span].priced_mode = mode;
}

// The column of one channel at a granule, which is counted through the whole pass.
PORTABLE column price_column(const pass &pass, uint32_t granule, uint32_t channel) {
    const size_t channels = pass.plan.format.channels;
    return {pass.prices + granule * channels + channel, pass.block_count * channels};
}

// Prices the blocks that could start at each granule. A thread takes one channel at one granule.
template <int ORDER> PORTABLE void price(const pass &pass) {
    const plan *plan = &pass.plan;
    const uint32_t granule = thread_index() / plan->format.channels,
                   channel = thread_index() % plan->format.channels;
    if (granule >= pass.block_count)
        return;
    const uint32_t span = granule / SPAN_BLOCKS(plan),
                   start = granule % SPAN_BLOCKS(plan) * plan->min_block;
    const uint32_t signal = stored_signal(pass.span_states[span].priced_mode, channel);
    const uint32_t slice = span * pass.slices_per_span + start / SLICE;
    price_blocks(plan, signal, slice_column(pass, slice * plan->signals + signal),
                 {plan->signals, (size_t)plan->signals * (plan->min_block / SLICE)},
                 (int32_t)(pass.spans[span].samples - start), price_column(pass, granule, channel),
                 ORDER);
}

KERNELS_TO_ORDER_12(price)

// Finds the cheapest path from each granule to the span's end. A warp takes one span, and its lanes
// the lengths of block.
KERNEL __launch_bounds__(GROUP) split(const pass pass) {
    __shared__ uint64_t group_paths[WARPS_PER_GROUP][MAX_SPAN_GRANULES + 1];
    uint64_t *paths = group_paths[warp_in_group()];
    const uint32_t span = warp_index();
    if (span >= pass.span_count)
        return;
    const plan *plan = &pass.plan;
    const uint32_t samples = pass.spans[span].samples, granule = plan->min_block;
    const uint32_t granules = DIVIDE_UP(samples, granule), first = span * SPAN_BLOCKS(plan);

    if (lane_index() == 0)
        paths[granules] = 0;
    for (uint32_t start = granules; start-- > 0;) {
        __syncwarp();
        const column prices = price_column(pass, first + start, 0);
        const uint32_t lengths = LESSER(split_lengths(plan), granules - start);
        uint64_t key = UINT64_MAX;
        for (uint32_t length = lane_index() + 1; length <= lengths; length += WARP) {
            const uint32_t price = frame_price(plan, prices.top + (length - 1) * prices.stride, 1,
                                               LESSER(length * granule, samples - start * granule));
            key = LESSER(key, path_key(paths[start + length], price, length));
        }
        key = warp_min(key);
        if (lane_index() == 0) {
            paths[start] = key;
            pass.first_lengths[first + start] = (uint8_t)path_first_length(key);
        }
    }
}
