// Rounds each fit to candidates. From the second round of the search on, it refits first. A thread
// takes one subframe.
#include "columns.cuh"
#include "encode/model/candidates.h"
#include "encode/model/refit.h"
#include "variants.cuh"

PORTABLE void quantize(const pass &pass, const int order) {
    const uint32_t index = thread_index();
    if (index >= subframe_count(pass) || !pass.subframes[index].searching)
        return;
    subframe *subframe = &pass.subframes[index];
    if (pass.round)
        refit(subframe, fit_column(pass, index), gradient_column(pass, index), pass.round - 1,
              order);
    if (subframe->searching)
        propose(&pass.plan, subframe, fit_column(pass, index), pass.round > 0, order);
}

KERNELS_BY_ORDER(quantize)
