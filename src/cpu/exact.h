// Arithmetic on vectors of whole numbers that are held in doubles.
#pragma once

#include "model/lanes.h"

// The nearest integers to numbers below 2^51.
PORTABLE real_mask nearest_integers(real x) {
    return (real_mask)(bits_of(x + ROUNDER) - bits_of(real_of(ROUNDER)));
}

#if LANES == 8
#define FOLD_LANES(x, op)                                                                          \
    (x = x op __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3),                               \
     x = x op __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5),                               \
     (x op __builtin_shufflevector(x, x, 1, 0, 3, 2, 5, 4, 7, 6))[0])
#elif LANES == 4
#define FOLD_LANES(x, op) ((x[0] op x[2])op(x[1] op x[3]))
#else
#define FOLD_LANES(x, op) (x[0] op x[1])
#endif
