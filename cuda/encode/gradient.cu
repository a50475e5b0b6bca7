// The gradient of each subframe's Rice bits with respect to its coefficients, for a refit (see
// encode/model/refit.h). A warp takes one subframe.
#include "columns.cuh"
#include "encode/model/refit.h"
#include "rice.cuh"

// Adds the part of this lane's strip between `from` and `to`, which has one scale. So up to 16
// bits, its products are summed in 32.
template <int BITS>
PORTABLE void add_part(const residual_tiles<BITS> &tiles, const int32_t *ramps, int from, int to,
                       int32_t scale, int order, int64_t *sums) {
    int32_t part[STRIP];
    UNROLLED
    for (int i = 0; i < STRIP; i++)
        part[i] = i >= from && i < to ? ramps[i] : 0;
    tiles.slide(order, [&](int first_lag, const auto *history) {
        int64_t *lags = sums + first_lag - 1;
        UNROLLED
        for (int k = 0; k < 4; k++) {
            typename residual_tiles<BITS>::Sum sum = 0;
            UNROLLED
            for (int i = 0; i < STRIP; i++)
                sum = multiply_add(part[i], history[i + 3 - k], sum);
            lags[k] = multiply_add(scale, sum, lags[k]);
        }
    });
}

template <int BITS, int MAX_ORDER> PORTABLE void find_gradient(const pass &pass, uint32_t index) {
    __shared__ tile_memory<BITS> group_memory[WARPS_PER_GROUP];
    const subframe *subframe = &pass.trial_subframes[index];
    const int order = LESSER((int)pass.plan.analysis_order, MAX_ORDER);
    residual_tiles<BITS> tiles(group_memory[warp_in_group()], pass, index);
    tiles.use(subframe->predictor);
    const partitioning partitions(tiles.samples, subframe->rice.partition_order);
    const uint32_t least = least_rice_parameter(&subframe->rice);

    int64_t sums[FLAC_MAX_LPC_ORDER] = {};
    for (int start = 0; start < tiles.samples; start += TILE) {
        const strip_parameters parameters(partitions, subframe->rice.parameters, start);
        uint32_t folded[STRIP];
        int32_t ramps[STRIP];
        tiles.fold(start, folded);
        UNROLLED
        for (int i = 0; i < STRIP; i++)
            ramps[i] = huber_ramp(folded[i], parameters.at(i));

        const int strip_start = start + (int)lane_index() * STRIP;
        const int end = LESSER(tiles.samples - strip_start, STRIP);
        int from = GREATER(order - strip_start, 0);
        ROLLED
        do {
            const bool scale_changes =
                from < parameters.boundary && parameters.before != parameters.after;
            const int to = scale_changes ? LESSER(parameters.boundary, end) : end;
            add_part(tiles, ramps, from, to, huber_scale(parameters.at(from), least), order, sums);
            from = GREATER(to, from);
        } while (__any_sync(WHOLE_WARP, from < end));
    }
    int64_t own = 0;
    UNROLLED
    for (int lag = 0; lag < MAX_ORDER; lag++)
        if (lag < order) {
            const int64_t sum = warp_sum(sums[lag]);
            own = lag == (int)lane_index() ? sum : own;
        }
    if ((int)lane_index() < order)
        column_set(gradient_column(pass, index), (int)lane_index(), gradient_from_sum(own, least));
}

// For audio of up to so many bits, and orders up to so high. `groups` is as in KERNELS_BY_DEPTH.
#define GRADIENT_KERNEL(bits, order, groups)                                                       \
    KERNEL __launch_bounds__(GROUP, groups) gradient_##bits##_##order(const pass pass) {           \
        for_each_searched(pass, WARP,                                                              \
                          [&](uint32_t index) { find_gradient<bits, order>(pass, index); });       \
    }

GRADIENT_KERNEL(16, 12, 4)
GRADIENT_KERNEL(16, 32, 3)
GRADIENT_KERNEL(31, 32, 2)
GRADIENT_KERNEL(32, 32, 1)
