// Chooses the block boundaries at the levels where they vary.
#include "columns.cuh"
#include "encode/model/split.h"
#include "variants.cuh"

// Prices the blocks that could start at each granule. A thread takes one signal at one granule.
PORTABLE void price(const pass &pass, const int order) {
    const uint32_t signals = pass.plan.signals, index = thread_index(), signal = index % signals;
    const uint32_t per_granule = pass.plan.min_block / SLICE, slice = index / signals * per_granule;
    if (index >= subframe_count(pass))
        return;
    price_blocks(&pass.plan, signal, slice_column(pass, slice * signals + signal),
                 {signals, (size_t)signals * per_granule}, samples_from_slice(pass, slice),
                 {pass.prices + index, subframe_count(pass)}, order);
}

KERNELS_BY_ORDER(price)

// Finds the cheapest path from each granule to the span's end, then follows the one from its start.
// A warp takes one span, with a lane for each length of block.
KERNEL __launch_bounds__(GROUP) split(const pass pass) {
    static_assert((int)MAX_SPLIT_LENGTHS <= (int)WARP, "a lane prices one length");
    __shared__ uint64_t group_paths[WARPS_PER_GROUP][MAX_SPAN_GRANULES + 1];
    uint64_t *paths = group_paths[warp_in_group()];
    const uint32_t span = warp_index(), length = lane_index() + 1;
    if (span >= pass.span_count)
        return;
    const plan *plan = &pass.plan;
    const uint32_t samples = pass.spans[span].samples, granule = plan->min_block;
    const uint32_t granules = DIVIDE_UP(samples, granule),
                   first_block = span * pass.blocks_per_span;

    if (lane_index() == 0)
        paths[granules] = 0;
    for (uint32_t start = granules; start-- > 0;) {
        __syncwarp();
        uint64_t key = UINT64_MAX;
        if (length <= LESSER(split_lengths(plan), granules - start)) {
            const double *prices = pass.prices + (size_t)(length - 1) * subframe_count(pass) +
                                   (size_t)(first_block + start) * plan->signals;
            const uint32_t held = LESSER(length * granule, samples - start * granule);
            key = path_key(paths[start + length], frame_price(plan, prices, 1, held), length);
        }
        key = warp_min(key);
        if (lane_index() == 0)
            paths[start] = key;
    }
    __syncwarp();

    uint32_t count = 0;
    for (uint32_t start = 0; start < granules; start += path_first_length(paths[start]), count++) {
        const uint32_t slice = span * pass.slices_per_span + start * (granule / SLICE);
        const uint32_t held =
            LESSER(path_first_length(paths[start]) * granule, samples - start * granule);
        if (lane_index() == 0) {
            pass.blocks[first_block + count] = {slice, held, 0, 0};
            pass.starts_block[slice] = true;
        }
    }
    for (count += lane_index(); count < pass.blocks_per_span; count += WARP)
        pass.blocks[first_block + count] = {};
}
