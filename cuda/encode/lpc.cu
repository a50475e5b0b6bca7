// Finds each subframe's wasted bits, and makes its fit from its slices. A thread takes one
// subframe.
#include "columns.cuh"
#include "warp.cuh"

PORTABLE void lpc(const pass &pass, real *matrix, const int order) {
    const uint32_t signals = pass.plan.signals, index = thread_index(), signal = index % signals;
    if (index >= subframe_count(pass))
        return;
    const pass_block block = pass.blocks[index / signals];
    subframe *subframe = &pass.subframes[index];
    if (!block.samples) {
        subframe->searching = false;
        return;
    }
    const uint32_t first = block.first_slice * signals + signal;
    const uint32_t slices = DIVIDE_UP(block.samples, SLICE);
    bit_usage usage = pass.bit_usages[first];
    for (uint32_t slice = 1; slice < slices; slice++)
        usage = joined_bit_usage(usage, pass.bit_usages[first + slice * signals]);
    subframe_begin(subframe, block.samples, signal_bits(&pass.plan, signal), usage);
    if (subframe->searching)
        fit_block(&pass.plan, subframe, fit_column(pass, index), slice_column(pass, first), signals,
                  slices, matrix, order);
}

KERNEL __launch_bounds__(GROUP) lpc_12(const pass pass) {
    real matrix[MATRIX_SIZE(QUICK_ORDER)];
    lpc(pass, matrix, QUICK_ORDER);
}

// The matrix is in the pass's memory: on the stack, one of order 32 would make the driver set a
// gigabyte aside.
KERNEL __launch_bounds__(GROUP) lpc_any(const pass pass) {
    const int order = (int)pass.plan.analysis_order;
    lpc(pass, pass.matrices + (size_t)thread_index() * MATRIX_SIZE(order), order);
}
