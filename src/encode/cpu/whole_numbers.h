// Arithmetic on vectors of whole numbers that are held in doubles.
#pragma once

#include "encode/model/real.h"

// The nearest integers to numbers below 2^51.
PORTABLE real_mask nearest_integers(real x) {
    return (real_mask)(bits_of(x + ROUNDER) - bits_of(real_of(ROUNDER)));
}

// FOLD_LANES(x, op) combines a vector's lanes with an operator. It may change `x`.
#if LANES == 8
// Compilers turn this into one shuffle. GCC before 12 lacks the built-in that Clang has for it.
#define SWAP_LANES(x, distance)                                                                    \
    ((__typeof__(x)){x[0 ^ (distance)], x[1 ^ (distance)], x[2 ^ (distance)], x[3 ^ (distance)],   \
                     x[4 ^ (distance)], x[5 ^ (distance)], x[6 ^ (distance)], x[7 ^ (distance)]})
#define FOLD_LANES(x, op)                                                                          \
    (x = x op SWAP_LANES(x, 4), x = x op SWAP_LANES(x, 2), (x op SWAP_LANES(x, 1))[0])
#elif LANES == 4
#define FOLD_LANES(x, op) ((x[0] op x[2])op(x[1] op x[3]))
#else
#define FOLD_LANES(x, op) (x[0] op x[1])
#endif
