// The gradient of each subframe's Rice bits with respect to its coefficients, for a refit (see
// encode/model/refit.h). A warp takes one subframe.
#include "columns.cuh"
#include "encode/model/refit.h"
#include "rice.cuh"
#include "variants.cuh"

template <int BITS> PORTABLE void find_gradient(const pass &pass, uint32_t index) {
    __shared__ tile_memory<BITS> group_memory[WARPS_PER_GROUP];
    const subframe *subframe = &pass.trial_subframes[index];
    const int order = (int)pass.plan.analysis_order;
    residual_tiles<BITS> tiles(group_memory[warp_in_group()], pass, index);
    tiles.use(subframe->predictor);
    const partitioning partitions(tiles.samples, subframe->rice.partition_order);
    const uint32_t least = least_rice_parameter(&subframe->rice);

    int64_t sums[FLAC_MAX_LPC_ORDER] = {};
    for (int start = 0; start < tiles.samples; start += TILE) {
        uint32_t folded[STRIP];
        int32_t derivatives[STRIP];
        tiles.fold(start, folded);
        const strip_parameters parameters(partitions, subframe->rice.parameters, start);
        UNROLLED
        for (int i = 0; i < STRIP; i++) {
            const int t = start + (int)lane_index() * STRIP + i;
            derivatives[i] = t >= order && t < tiles.samples
                                 ? huber_derivative(folded[i], parameters.at(i), least)
                                 : 0;
        }
        tiles.slide(order, [&](int first_lag, const auto *history) {
            int64_t *lags = sums + first_lag - 1;
            UNROLLED
            for (int i = 0; i < STRIP; i++) {
                UNROLLED
                for (int k = 0; k < 4; k++)
                    lags[k] = multiply_add(derivatives[i], history[i + 3 - k], lags[k]);
            }
        });
    }
    int64_t own = 0;
    UNROLLED
    for (int lag = 0; lag < FLAC_MAX_LPC_ORDER; lag++)
        if (lag < order) {
            const int64_t sum = warp_sum(sums[lag]);
            own = lag == (int)lane_index() ? sum : own;
        }
    if ((int)lane_index() < order)
        column_set(gradient_column(pass, index), (int)lane_index(), gradient_from_sum(own, least));
}

template <int BITS> PORTABLE void gradient(const pass &pass) {
    for_each_searched(pass, WARP, [&](uint32_t index) { find_gradient<BITS>(pass, index); });
}

KERNELS_BY_DEPTH(gradient, 3, 2)
