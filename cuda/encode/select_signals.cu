// Narrows each block's search to the signals of its likely stereo modes. A thread takes one block.
#include "encode/model/pass.h"
#include "warp.cuh"

KERNEL __launch_bounds__(GROUP) select_signals(const pass pass) {
    const uint32_t block = thread_index();
    if (block < pass.block_count && pass.blocks[block].samples)
        drop_unlikely_signals(&pass.plan, pass.subframes + (size_t)block * pass.plan.signals,
                              pass.round);
}
