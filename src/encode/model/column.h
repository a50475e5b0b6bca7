// The model keeps its numbers in tables with a column for each problem (a slice, or a subframe) and
// a row for each quantity, so that neighbouring lanes and threads read neighbouring addresses.
#pragma once

#include "encode/model/plan.h"
#include "encode/model/real.h"

// The column of a `real`'s first lane. The other lanes' columns follow it.
struct column {
    double *top;
    size_t stride; // doubles from one row to the next
};

PORTABLE real column_get(struct column column, int row) {
    return real_load(column.top + (size_t)row * column.stride);
}

PORTABLE void column_set(struct column column, int row, real x) {
    real_store(column.top + (size_t)row * column.stride, x);
}

PORTABLE struct column column_moved(struct column column, size_t doubles) {
    column.top += doubles;
    return column;
}

// The same column, which nvcc cannot tell from any other. Otherwise it would load a whole matrix of
// order 32 once for all the turns of a loop, into many more registers than a thread has.
PORTABLE struct column column_afresh(struct column column, const int order) {
#ifdef __CUDA_ARCH__
    if (order > QUICK_ORDER)
        asm volatile("" : "+l"(column.top), "+l"(column.stride));
#else
    (void)order;
#endif
    return column;
}
