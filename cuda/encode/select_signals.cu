// Narrows each block's search to the signals of its likely stereo modes, and keeps silence from
// getting too small where that is asked for. A thread takes one block.
#include "encode/model/pass.h"
#include "warp.cuh"

KERNEL __launch_bounds__(GROUP) select_signals(const pass pass) {
    const uint32_t block = thread_index();
    if (block >= pass.block_count || !pass.blocks[block].samples)
        return;
    subframe *subframes = pass.subframes + (size_t)block * pass.plan.signals;
    if (!pass.round)
        limit_min_bitrate(&pass.plan, subframes);
    drop_unlikely_signals(&pass.plan, subframes, pass.round);
}
