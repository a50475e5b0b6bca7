// The multiply-add of the sums over samples, for each type that they are taken in.
#pragma once

#include "encode/model/real.h"

// sum + a * b. Left to itself, nvcc widens a reused operand once and then multiplies in 64 bits.
PORTABLE int64_t multiply_add(int32_t a, int32_t b, int64_t sum) {
#ifdef __CUDA_ARCH__
    asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(sum) : "r"(a), "r"(b));
    return sum;
#else
    return sum + (int64_t)a * b;
#endif
}

PORTABLE double multiply_add(double a, double b, double sum) {
    return exact_multiply_add(a, b, sum);
}

template <typename Sum> PORTABLE Sum multiply_add(int32_t a, Sum b, Sum sum) {
    return sum + a * b;
}
