// Selects the signals that a round searches, and lists them for its other kernels. A thread takes
// one block.
#include "encode/model/pass.h"
#include "warp.cuh"

KERNEL __launch_bounds__(GROUP) select_signals(const pass pass) {
    const uint32_t signals = thread_index() < *pass.trial_count ? pass.plan.signals : 0;
    const uint32_t first = thread_index() * signals;
    subframe *subframes = pass.trial_subframes + first;
    if (signals) {
        if (pass.round == FIRST_ROUND)
            limit_min_bitrate(&pass.plan, subframes);
        select_for_round(&pass.plan, subframes, pass.round);
    }
    uint32_t count = 0, warp_count = 0, place = 0;
    for (uint32_t signal = 0; signal < signals; signal++)
        count += subframes[signal].searching;

    // A warp's subframes stay together, so that their columns are read together.
    const uint32_t in_warp = warp_prefix_sum(warp_count, count);
    if (lane_index() == 0 && warp_count)
        place = atomicAdd(&pass.searched_counts[pass.round], warp_count);
    place = __shfl_sync(WHOLE_WARP, place, 0) + in_warp;
    for (uint32_t signal = 0; signal < signals; signal++)
        if (subframes[signal].searching)
            pass.searched[place++] = first + signal;
}
