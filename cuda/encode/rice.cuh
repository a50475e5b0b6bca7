// Rice partitions on a warp: their sums, their parameters and their sizes.
#pragma once

#include "encode/model/rice.h"
#include "residual.cuh"

static_assert((int)MIN_PARTITION >= STRIP, "a strip crosses at most one boundary");

struct partitioning {
    uint32_t count, length;
    uint32_t reciprocal; // 2^32 / length, rounded up: divides any position in a block exactly

    MEMBER partitioning(uint32_t samples, uint32_t order)
        : count(1u << order), length(samples >> order), reciprocal(UINT32_MAX / length + 1) {
    }

    // How many partitions end at or before sample `t`.
    MEMBER uint32_t ended_by(uint32_t t) const {
        return LESSER((uint32_t)((uint64_t)t * reciprocal >> 32), count);
    }
};

// The Rice parameters of one lane's strip.
struct strip_parameters {
    int boundary; // where in the strip a partition other than the first begins, or STRIP
    uint32_t before, after;

    MEMBER strip_parameters(const partitioning &partitions, const uint8_t *parameters,
                            int tile_start) {
        const uint32_t start = tile_start + lane_index() * STRIP, last = partitions.count - 1;
        const uint32_t held = LESSER(partitions.ended_by(start - (start > 0)), last);
        boundary =
            held < last ? LESSER((int)((held + 1) * partitions.length - start), STRIP) : STRIP;
        before = parameters[held];
        after = parameters[held + (held < last)];
    }

    MEMBER uint32_t at(int i) const {
        return i < boundary ? before : after;
    }
};

// `totals[i]` gets the sum of the residuals in the first i partitions.
template <int BITS>
PORTABLE void sum_partitions(residual_tiles<BITS> &tiles, const partitioning &partitions,
                             uint64_t *totals) {
    uint64_t total = 0;
    if (lane_index() == 0)
        totals[0] = 0;
    for (int start = 0; start < tiles.samples; start += TILE) {
        uint32_t folded[STRIP];
        tiles.fold(start, folded);
        uint64_t sum = 0;
        UNROLLED
        for (int i = 0; i < STRIP; i++)
            sum += folded[i];
        const uint64_t before = warp_prefix_sum(total, sum);

        const int strip_start = start + (int)lane_index() * STRIP;
        const uint32_t ended = partitions.ended_by(strip_start + STRIP);
        const int boundary = (int)(ended * partitions.length) - strip_start;
        if (__any_sync(WHOLE_WARP, boundary > 0 && boundary < STRIP)) {
            UNROLLED
            for (int i = 0; i < STRIP; i++)
                sum -= i < boundary ? 0 : folded[i];
        }
        if (boundary > 0)
            totals[ended] = before + sum;
    }
    __syncwarp();
}

// The estimated bits of one partition order, whose parameters go to `parameters`. `totals` are for
// the `finest` order.
PORTABLE uint32_t estimate_partitions(const plan *plan, const uint64_t *totals, uint32_t finest,
                                      uint32_t order, uint32_t samples, uint32_t warm_up,
                                      uint8_t *parameters, uint32_t &field_bits) {
    uint32_t bits = 0, largest = 0;
    for (uint32_t i = lane_index(); i < 1u << order; i += WARP) {
        const uint64_t sum = totals[(i + 1) << (finest - order)] - totals[i << (finest - order)];
        const float count = (float)((samples >> order) - (i ? 0 : warm_up));
        const rice_choice estimate =
            rice_estimate((float)sum, count, 1 / count, max_rice_parameter(plan));
        parameters[i] = (uint8_t)estimate.parameter;
        largest = GREATER(largest, (uint32_t)estimate.parameter);
        bits += (uint32_t)estimate.bits;
    }
    field_bits = rice_field_bits(__any_sync(WHOLE_WARP, largest > RICE_NARROW_MAX));
    return warp_sum(bits) + (field_bits << order);
}

// The bits that one lane's strip takes, with the parameter of any partition that begins in it. No
// quotient counts for more than HOPELESS_BITS.
template <int BITS>
PORTABLE uint32_t strip_bits(const residual_tiles<BITS> &tiles, int tile_start,
                             const uint32_t *folded, const strip_parameters &parameters,
                             uint32_t field_bits) {
    uint32_t bits = parameters.boundary < STRIP ? field_bits : 0;
    UNROLLED
    for (int i = 0; i < STRIP; i++)
        bits += LESSER(folded[i] >> parameters.at(i), (uint32_t)HOPELESS_BITS);
    const int start = tile_start + (int)lane_index() * STRIP;
    const int from = GREATER(tiles.order - start, 0), to = LESSER(tiles.samples - start, STRIP);
    const int early = GREATER(LESSER(to, parameters.boundary) - from, 0);
    const int late = GREATER(to - parameters.boundary, 0);
    return bits + early * (parameters.before + 1) + late * (parameters.after + 1);
}

// The exact bits of partitions whose estimate is under HOPELESS_BITS.
template <int BITS>
PORTABLE uint32_t count_partitions(residual_tiles<BITS> &tiles, uint32_t order,
                                   const uint8_t *parameters, uint32_t field_bits) {
    const partitioning partitions(tiles.samples, order);
    uint32_t bits = 0;
    for (int start = 0; start < tiles.samples; start += TILE) {
        uint32_t folded[STRIP];
        tiles.fold(start, folded);
        bits += strip_bits(tiles, start, folded, {partitions, parameters, start}, field_bits);
    }
    return field_bits + warp_sum(bits);
}
