// The vectors of the instruction set that a file is compiled for.
#pragma once

#ifdef __FMA__
#include <immintrin.h>
#endif

#include "base/portable.h"

// Doubles to a vector. A test may set it, to run a wider processor's code.
#ifndef WIDTH
#if defined __AVX512F__
#define WIDTH 8
#elif defined __AVX2__
#define WIDTH 4
#else
#define WIDTH 2
#endif
#endif

typedef double doubles __attribute__((vector_size(8 * WIDTH)));
typedef uint64_t words __attribute__((vector_size(8 * WIDTH)));
typedef uint32_t half_words __attribute__((vector_size(8 * WIDTH)));

// For a result that is exact, so that it does not matter whether the processor fuses it.
PORTABLE doubles multiply_add(doubles a, doubles b, doubles sum) {
#if WIDTH == 8 && defined __AVX512F__
    return _mm512_fmadd_pd(a, b, sum);
#elif WIDTH == 4 && defined __FMA__
    return _mm256_fmadd_pd(a, b, sum);
#else
    return a * b + sum;
#endif
}

#ifdef __clang__
#define FULLY_UNROLLED _Pragma("clang loop unroll(full)")
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define FULLY_UNROLLED _Pragma("GCC unroll 16")
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (words){__VA_ARGS__})
#endif

#define LANES_2(index, span) index(0, span), index(1, span)
#define LANES_4(index, span) LANES_2(index, span), index(2, span), index(3, span)
#define LANES_8(index, span)                                                                       \
    LANES_4(index, span), index(4, span), index(5, span), index(6, span), index(7, span)
#if WIDTH == 8
#define EACH_LANE LANES_8
#elif WIDTH == 4
#define EACH_LANE LANES_4
#else
#define EACH_LANE LANES_2
#endif

// Within each square of twice `span`, swaps the upper right quarter with the lower left.
#define UPPER_ROW(lane, span) (lane & span ? WIDTH + lane - span : lane)
#define LOWER_ROW(lane, span) (lane & span ? WIDTH + lane : lane + span)
#define SWAP_QUARTERS(rows, span)                                                                  \
    FULLY_UNROLLED                                                                                 \
    for (int row = 0; row < WIDTH; row++) {                                                        \
        if (row & span)                                                                            \
            continue;                                                                              \
        const words upper = rows[row], lower = rows[row + span];                                   \
        rows[row] = SHUFFLE(upper, lower, EACH_LANE(UPPER_ROW, span));                             \
        rows[row + span] = SHUFFLE(upper, lower, EACH_LANE(LOWER_ROW, span));                      \
    }

PORTABLE void transpose(words rows[WIDTH]) {
    SWAP_QUARTERS(rows, 1)
#if WIDTH >= 4
    SWAP_QUARTERS(rows, 2)
#endif
#if WIDTH == 8
    SWAP_QUARTERS(rows, 4)
#endif
}
