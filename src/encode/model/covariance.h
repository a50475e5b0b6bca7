// From a slice's lag sums to a block's weighted covariance matrix, and its factor.
//
// Entry (i, j) of the covariance is the sum of x[t - i] * x[t - j] over the predicted samples t.
// Column 0 is the lag sums. Each step down a diagonal moves the range back by one sample, which
// adds a product at its head and drops one at its tail. So no window is needed, and a slice is
// summed up by its lag sums and the samples at its edges.
#pragma once

#include "encode/model/real.h"
#include "encode/model/subframe.h"

// A symmetric matrix is stored as its lower triangle, row by row.
#define AT(row, col) ((row) * ((row) + 1) / 2 + (col))
#define MATRIX_SIZE(order) AT((order) + 1, 0)

// The rows of a slice's summary. Head and tail run backwards from the sample before the first
// predicted one, and from the last.
enum { SLICE_TARGETS, SLICE_WEIGHT, SLICE_LOG_SCALE, SLICE_LAGS };
#define SLICE_HEAD(order) (SLICE_LAGS + (order) + 1)
#define SLICE_TAIL(order) (SLICE_HEAD(order) + (order))
#define SLICE_ROWS(order) (SLICE_TAIL(order) + (order))

// A slice with wider samples is analysed shifted down, so that its lag sums fit 64 bits.
enum { ANALYSIS_BITS = 27 };

// `magnitudes` is the OR of the samples, with the negative ones complemented.
PORTABLE uint32_t analysis_shift(uint32_t magnitudes) {
    uint32_t shift = 0;
    while (magnitudes >> (ANALYSIS_BITS - 1) >> shift)
        shift++;
    return shift;
}

// The first sample that a slice predicts, or `samples` if none. A block's first samples have no
// history, and a stub of a slice would fit perfectly and so outweigh the rest of its block.
PORTABLE uint32_t slice_first_target(uint32_t samples, bool starts_block, uint32_t order) {
    if (starts_block)
        return LESSER(order, samples);
    return samples < 48 ? samples : 0;
}

// Eliminates the history, one lag at a time, from the prediction error. Afterwards (i, i) is the
// energy that lag i adds to the earlier ones, (i, j) is how much of lag j's it repeats, (i, 0) is
// its best coefficient in that orthogonal basis, and (0, 0) is the error at the full order.
PORTABLE void ldl_decompose(real *matrix, const int order) {
    const real energy = matrix[0];
    UNROLLED
    for (int k = 1; k <= order; k++)
        matrix[AT(k, k)] *= 1 + 1e-14; // keeps rounding from making the matrix indefinite
    UNROLLED
    for (int k = 1; k <= order; k++) {
        const real_mask adds_energy = matrix[AT(k, k)] > 1e-9;
        const real pivot = real_if(adds_energy, matrix[AT(k, k)], real_of(1));
        const real inverse = real_if(adds_energy, 1 / pivot, real_of(0));
        const real coefficient = matrix[AT(k, 0)] * inverse;
        matrix[0] -= matrix[AT(k, 0)] * coefficient;
        matrix[AT(k, 0)] = coefficient;
        matrix[AT(k, k)] = real_if(adds_energy, pivot, real_of(0));
        UNROLLED
        for (int i = order; i > k; i--) {
            const real share = matrix[AT(i, k)] * inverse;
            matrix[AT(i, 0)] -= matrix[AT(i, k)] * coefficient;
            UNROLLED
            for (int j = k + 1; j <= i; j++)
                matrix[AT(i, j)] -= share * matrix[AT(j, k)];
            matrix[AT(i, k)] = share;
        }
    }
    matrix[0] = real_max(matrix[0], 1e-15 * energy + 1e-9);
}

// Adds a slice to `steps`, which holds a matrix as its column 0 and its steps down the diagonals.
// Only the first `order` lags of the summary's `stored_order` are used.
PORTABLE void add_slice_steps(real *steps, struct column slice, real weight, const int order,
                              const int stored_order) {
    UNROLLED
    for (int i = 0; i <= order; i++)
        steps[AT(i, 0)] += weight * column_get(slice, SLICE_LAGS + i);
    real head[FLAC_MAX_LPC_ORDER], tail[FLAC_MAX_LPC_ORDER];
    UNROLLED
    for (int i = 0; i < order; i++) {
        head[i] = column_get(slice, SLICE_HEAD(stored_order) + i);
        tail[i] = column_get(slice, SLICE_TAIL(stored_order) + i);
    }
    UNROLLED
    for (int i = 0; i < order; i++) {
        UNROLLED
        for (int j = 0; j <= i; j++)
            steps[AT(i + 1, j + 1)] +=
                weight * exact_multiply_add(head[i], head[j], -tail[i] * tail[j]);
    }
}

// `matrix` may be `steps` itself.
PORTABLE void matrix_from_steps(real *matrix, const real *steps, const int order) {
    UNROLLED
    for (int i = 0; i <= order; i++) {
        matrix[AT(i, 0)] = steps[AT(i, 0)];
        UNROLLED
        for (int j = 1; j <= i; j++)
            matrix[AT(i, j)] = matrix[AT(i - 1, j - 1)] + steps[AT(i, j)];
    }
}

PORTABLE void clear_matrix(real *matrix, const int order) {
    UNROLLED
    for (int i = 0; i < MATRIX_SIZE(order); i++)
        matrix[i] = real_of(-0.0); // the zero that a compiler may skip adding
}

// A quarter of a step squared: no Rice code gets cheaper below this variance.
PORTABLE double variance_floor(struct bit_usage usage) {
    return 0.25 * (double)(UINT64_C(1) << 2 * wasted_bits(usage));
}

// Rice coding pays for the logarithm of the error, so a fit must not favour the loud slices: each
// is weighted by the inverse of its own error. SLICE_WEIGHT comes in holding the variance_floor.
PORTABLE void weigh_slice(struct column slice, const int stored_order) {
    const int order = LESSER(stored_order, (int)QUICK_ORDER);
    real matrix[MATRIX_SIZE(QUICK_ORDER)];
    clear_matrix(matrix, order);
    add_slice_steps(matrix, slice, real_of(1), order, stored_order);
    matrix_from_steps(matrix, matrix, order);
    // Where a sound is cut off, zero predicts the silence perfectly and must not outvote the rest.
    const real cut_off = real_max(matrix[AT(order, order)] - 2 * matrix[0], real_of(0));
    ldl_decompose(matrix, order);

    const real targets = column_get(slice, SLICE_TARGETS);
    const real variance = (matrix[0] + cut_off) / real_max(targets - (double)order, real_of(1)) +
                          column_get(slice, SLICE_WEIGHT);
    column_set(slice, SLICE_WEIGHT, 1 / variance);
    column_set(slice, SLICE_LOG_SCALE, 0.5 * targets * real_log2(variance));
}

// What a run of slices adds up to, beside its matrix.
struct block_totals {
    real targets;
    real weight;    // of all its targets
    real log_scale; // the bits that the weights took out of the errors
};

PORTABLE struct block_totals no_totals(void) {
    const struct block_totals totals = {real_of(0), real_of(0), real_of(0)};
    return totals;
}

PORTABLE void add_slice(real *steps, struct block_totals *totals, struct column slice,
                        const int order) {
    const real weight = column_get(slice, SLICE_WEIGHT);
    add_slice_steps(steps, slice, weight, order, order);
    totals->targets += column_get(slice, SLICE_TARGETS);
    totals->weight += column_get(slice, SLICE_TARGETS) * weight;
    totals->log_scale += column_get(slice, SLICE_LOG_SCALE);
}
