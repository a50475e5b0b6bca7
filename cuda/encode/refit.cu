// The candidates of the later rounds: see encode/model/refit.h.
#include "columns.cuh"
#include "encode/model/refit_candidates.h"
#include "variants.cuh"

// Runs once, before the first refit. A team takes one subframe.
template <int ORDER> PORTABLE void reduce(const pass &pass) {
    for_each_searched(pass, team_size(ORDER), [&](uint32_t index) {
        with_matrix<ORDER>([&](real *matrix) {
            reduce_fit(&pass.plan, &pass.trial_subframes[index], fit_column(pass, index), matrix,
                       team_order<ORDER>(pass));
        });
    });
}

// A thread takes one subframe.
template <int ORDER> PORTABLE void refit(const pass &pass) {
    for_each_searched(pass, 1, [&](uint32_t index) {
        propose_refitted(&pass.plan, &pass.trial_subframes[index], &pass.candidates[index],
                         fit_column(pass, index), gradient_column(pass, index),
                         pass.round - FIRST_REFIT, ORDER);
    });
}

KERNELS_BY_ORDER(reduce)
KERNELS_BY_ORDER(refit)
