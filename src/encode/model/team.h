// The threads that share one matrix. A team is one thread, except that on the GPU a matrix of order
// 32 is too large for a thread's registers, and a warp works on it in shared memory. Each entry
// gets the same arithmetic either way.
#pragma once

#include "base/thread_group.h"
#include "encode/model/plan.h"

#ifdef __CUDACC__
PORTABLE int team_size(const int order) {
    return order > QUICK_ORDER ? WARP : 1;
}

PORTABLE int team_rank(const int order) {
    return (int)threadIdx.x % team_size(order);
}

// Waits until the whole team has got here.
PORTABLE void team_wait(const int order) {
    if (team_size(order) > 1)
        __syncwarp();
}
#else
#define team_size(order) 1
#define team_rank(order) 0
#define team_wait(order) ((void)0)
#endif

// A loop from `first` to `last`, whose turns the team shares out.
#define FOR_TEAM(i, first, last, order)                                                            \
    UNROLLED                                                                                       \
    for (int i = (first) + team_rank(order); i <= (last); i += team_size(order))
