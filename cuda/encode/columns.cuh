// Where a slice or a subframe lies in a pass's tables.
#pragma once

#include "encode/model/fit.h"
#include "encode/model/pass.h"
#include "warp.cuh"

PORTABLE column fit_column(const pass &pass, uint32_t subframe) {
    return {pass.fits + subframe, (size_t)pass.block_count * pass.plan.signals};
}

PORTABLE column gradient_column(const pass &pass, uint32_t subframe) {
    return {pass.gradients + subframe, (size_t)pass.block_count * pass.plan.signals};
}

PORTABLE column slice_column(const pass &pass, uint32_t index) {
    return {pass.slices + index, (size_t)pass.slice_count * pass.plan.signals};
}

// Shares out so many turns, each to a team of one thread or one warp. Warps, in groups of GROUP
// threads, take several if the launch has too few.
template <typename Visit> PORTABLE void share_out(uint32_t count, int team, Visit visit) {
    for (uint32_t i = thread_index() / team; i < count; i += gridDim.x * WARPS_PER_GROUP) {
        visit(i);
        if (team == 1)
            break;
        __syncwarp();
    }
}

// Gives each team the index of a subframe that this round searches.
template <typename Visit> PORTABLE void for_each_searched(const pass &pass, int team, Visit visit) {
    share_out(pass.searched_counts[pass.round], team, [&](uint32_t i) { visit(pass.searched[i]); });
}

// Calls `visit` with room for a matrix: in registers, or in shared memory if a warp is the team.
template <int ORDER, typename Visit> PORTABLE void with_matrix(Visit visit) {
    if constexpr (ORDER > QUICK_ORDER) {
        __shared__ real group_matrices[WARPS_PER_GROUP][MATRIX_SIZE(ORDER)];
        visit(group_matrices[warp_in_group()]);
    } else {
        real matrix[MATRIX_SIZE(ORDER)];
        visit(matrix);
    }
}
