// The model's floating point. A `real` is one double on the GPU, where each thread solves its own
// problem, and on the CPU a vector with an independent problem in each lane. Only + - * / and bit
// operations touch it, never fused where that would change the result, so every processor gets the
// same bits.
#pragma once

#include <string.h>
#if defined __FMA__ && !defined __CUDACC__
#include <immintrin.h>
#endif

#include "base/portable.h"

#ifdef __CUDACC__
#define LANES 1
typedef double real;
typedef uint64_t real_bits;
typedef bool real_mask;
#define LANE(x, lane) (x)
#else
#if defined __AVX512F__
#define LANES 8
#elif defined __AVX2__ && defined __FMA__
#define LANES 4
#else
#define LANES 2
#endif
typedef double real __attribute__((vector_size(8 * LANES)));
typedef uint64_t real_bits __attribute__((vector_size(8 * LANES)));
typedef int64_t real_mask __attribute__((vector_size(8 * LANES)));
#define LANE(x, lane) ((x)[lane])
#endif

PORTABLE real_bits bits_of(real x) {
    real_bits bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

PORTABLE real real_from_bits(real_bits bits) {
    real x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

#ifdef __CUDACC__
PORTABLE real real_of(double x) {
    return x;
}

PORTABLE real real_load(const double *from) {
    return *from;
}

PORTABLE void real_store(double *to, real x) {
    *to = x;
}

PORTABLE real real_if(real_mask condition, real yes, real no) {
    return condition ? yes : no;
}
#else
PORTABLE real real_of(double x) {
    return x - (real){0};
}

PORTABLE real real_load(const double *from) {
    real x;
    memcpy(&x, from, sizeof x);
    return x;
}

PORTABLE void real_store(double *to, real x) {
    memcpy(to, &x, sizeof x);
}

PORTABLE real real_if(real_mask condition, real yes, real no) {
    const real_bits mask = (real_bits)condition;
    return real_from_bits((bits_of(yes) & mask) | (bits_of(no) & ~mask));
}
#endif

// For a product that is exact, so that it does not matter whether the processor fuses it.
PORTABLE real exact_multiply_add(real a, real b, real sum) {
#if LANES == 8
    return _mm512_fmadd_pd(a, b, sum);
#elif LANES == 4
    return _mm256_fmadd_pd(a, b, sum);
#elif defined __CUDA_ARCH__
    return fma(a, b, sum);
#else
    return a * b + sum;
#endif
}

PORTABLE bool any_lane(real_mask condition) {
    bool any = false;
    for (int lane = 0; lane < LANES; lane++)
        any |= LANE(condition, lane) != 0;
    return any;
}

// These three return a limit in place of a NaN, whose bits differ between processors.
PORTABLE real real_min(real x, real limit) {
    return real_if(x < limit, x, limit);
}

PORTABLE real real_max(real x, real limit) {
    return real_if(x > limit, x, limit);
}

PORTABLE real real_clamp(real x, double least, double most) {
    return real_min(real_max(x, real_of(least)), real_of(most));
}

PORTABLE real real_abs(real x) {
    return real_from_bits(bits_of(x) & (UINT64_MAX >> 1));
}

// Added to a number below 2^51, it leaves the nearest integer in the low bits of the sum.
#define ROUNDER 0x1.8p52

PORTABLE real real_round(real x) {
    return x + ROUNDER - ROUNDER;
}

// floor(log2(x)) of a positive number.
PORTABLE real real_exponent(real x) {
    return real_from_bits(bits_of(x) >> 52 | bits_of(real_of(ROUNDER))) - (ROUNDER + 1023);
}

// 2 to the power of a whole number.
PORTABLE real real_exp2(real whole) {
    return real_from_bits(bits_of(whole + (ROUNDER + 1023)) << 52);
}

// log2(x), within 3e-5 for a positive, finite number. It stands in for the C and CUDA libraries'
// own, whose last bits differ.
PORTABLE real real_log2(real x) {
    const real t = real_from_bits((bits_of(x) & (UINT64_MAX >> 12)) | bits_of(real_of(1))) - 1;
    const real bend = 0.44191704 + t * (-0.26717938 + t * (0.14842663 - t * 0.04514903));
    return real_exponent(x) + t + t * (1 - t) * bend;
}
