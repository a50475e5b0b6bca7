// Computes each candidate's residual and Rice partitions, and keeps the candidate that gives the
// smallest subframe. A warp takes one subframe.
#include "columns.cuh"
#include "rice.cuh"
#include "variants.cuh"

template <int BITS> struct measure_memory {
    tile_memory<BITS> tile;
    uint64_t totals[MAX_PARTITIONS + 1];
    uint8_t parameters[2 * MAX_PARTITIONS]; // those of order n start at 2^n
};

PORTABLE bool has_partitions(const rice_coding &rice, uint32_t order, const uint8_t *parameters) {
    bool differ = rice.partition_order != order;
    for (uint32_t i = lane_index(); !differ && i < 1u << order; i += WARP)
        differ = rice.parameters[i] != parameters[i];
    return !__any_sync(WHOLE_WARP, differ);
}

template <int BITS>
PORTABLE void measure_candidate(const pass &pass, measure_memory<BITS> &memory,
                                residual_tiles<BITS> &tiles, subframe *subframe,
                                const predictor &candidate) {
    const plan *plan = &pass.plan;
    tiles.use(candidate);
    const uint32_t finest = finest_partition_order(plan, tiles.samples, tiles.order);
    sum_partitions(tiles, partitioning(tiles.samples, finest), memory.totals);
    if (__any_sync(WHOLE_WARP, tiles.overflowed))
        return;

    uint32_t best_bits = UINT32_MAX, best_order = 0, best_field = 0;
    for (uint32_t order = LESSER(plan->min_partition_order, finest); order <= finest; order++) {
        uint32_t field;
        const uint32_t bits =
            estimate_partitions(plan, memory.totals, finest, order, tiles.samples, tiles.order,
                                memory.parameters + (1 << order), field);
        if (bits < best_bits) {
            best_bits = bits;
            best_order = order;
            best_field = field;
        }
    }
    __syncwarp();
    const uint8_t *parameters = memory.parameters + (1 << best_order);
    if (pass.round >= FIRST_REFIT && has_partitions(subframe->rice, best_order, parameters))
        return; // it was sifted in those
    const uint32_t overhead = subframe_overhead(subframe, &candidate);
    if (worth_counting(plan, subframe, overhead + best_bits))
        best_bits = count_partitions(tiles, best_order, parameters, best_field);
    // The vote also keeps any lane from writing the size before all have read it.
    if (!__any_sync(WHOLE_WARP, overhead + best_bits < subframe->size))
        return;

    for (uint32_t i = lane_index(); i < 1u << best_order; i += WARP)
        subframe->rice.parameters[i] = parameters[i];
    copy_predictor(&subframe->predictor, &candidate);
    if (lane_index() == 0) {
        subframe->size = overhead + best_bits;
        subframe->form = FORM_PREDICTED;
        subframe->rice.partition_order = (uint16_t)best_order;
        subframe->rice.field_bits = (uint16_t)best_field;
    }
}

template <int BITS> PORTABLE void measure_candidates(const pass &pass, uint32_t index) {
    __shared__ measure_memory<BITS> group_memory[WARPS_PER_GROUP];
    measure_memory<BITS> &memory = group_memory[warp_in_group()];
    subframe *subframe = &pass.trial_subframes[index];
    const candidates *candidates = &pass.candidates[index];
    residual_tiles<BITS> tiles(memory.tile, pass, index);
    for (uint32_t turn = 0; turn < candidate_turns(candidates, pass.round); turn++) {
        __syncwarp(); // the size so far decides which are measured
        if (const predictor *candidate = candidate_at(&pass.plan, subframe, candidates, turn))
            measure_candidate(pass, memory, tiles, subframe, *candidate);
    }
}

template <int BITS> PORTABLE void measure(const pass &pass) {
    for_each_searched(pass, WARP, [&](uint32_t index) { measure_candidates<BITS>(pass, index); });
}

KERNELS_BY_DEPTH(measure, 5, 4)
