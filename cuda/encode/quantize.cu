// Rounds each fit to the candidates of a round that is no refit. A thread takes one subframe.
#include "columns.cuh"
#include "encode/model/candidates.h"
#include "variants.cuh"

template <int ORDER> PORTABLE void quantize(const pass &pass) {
    for_each_searched(pass, 1, [&](uint32_t index) {
        propose(&pass.plan, &pass.trial_subframes[index], &pass.candidates[index],
                fit_column(pass, index), ORDER);
    });
}

KERNELS_BY_ORDER(quantize)
