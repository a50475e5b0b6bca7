// From a slice's lag sums to a block's weighted covariance matrix, and its LDL decomposition.
//
// Entry (i, j) of the covariance is the sum of x[t - i] * x[t - j] over the predicted samples t,
// which are called targets. Column 0 is the lag sums. Each step down a diagonal moves the range
// back by one sample, which adds a product at its head and drops one at its tail. So no window is
// needed, and a slice is summed up by its lag sums and the samples at its edges.
#pragma once

#include "encode/model/column.h"
#include "encode/model/subframe.h"
#include "encode/model/team.h"

// A symmetric matrix is stored as its lower triangle, row by row.
#define AT(row, col) ((row) * ((row) + 1) / 2 + (col))
#define MATRIX_SIZE(order) AT((order) + 1, 0)

// The rows of a slice's summary: the number of targets; the weight and its share of the bits (see
// weigh_slice); the lag sums from lag 0; and the samples at the edges. The head goes backwards from
// the sample before the first target, and the tail from the last target.
enum { SLICE_TARGETS, SLICE_WEIGHT, SLICE_LOG_SCALE, SLICE_LAGS };
#define SLICE_HEAD(order) (SLICE_LAGS + (order) + 1)
#define SLICE_TAIL(order) (SLICE_HEAD(order) + (order))
#define SLICE_ROWS(order) (SLICE_TAIL(order) + (order))

// How far to shift a slice down. `magnitudes` is the OR of its samples, with the negative ones
// complemented.
PORTABLE uint32_t analysis_shift(uint32_t magnitudes) {
    uint32_t shift = 0;
    while (magnitudes >> (ANALYSIS_BITS - 1) >> shift)
        shift++;
    return shift;
}

// A slice's first target, or `samples` if it has none. A block's first samples have nothing before
// them to predict from. A very short last slice is left out: it would be fitted almost perfectly,
// and so outweigh the rest of its block.
PORTABLE uint32_t slice_first_target(uint32_t samples, bool starts_block, uint32_t order) {
    if (starts_block)
        return LESSER(order, samples);
    return samples < 48 ? samples : 0;
}

// Decomposes the lags' covariance as L D L^T in place, which makes each lag orthogonal to the lower
// ones, and solves for the predictor in that basis. Afterwards, for lags i > j > 0:
//   (i, i) is D: the energy of lag i that the lower lags do not explain
//   (i, j) is L: how much of orthogonal lag j is in lag i
//   (i, 0) is the best coefficient of orthogonal lag i, which is the same at every order
//   (0, 0) is the squared error at the full order
// So a predictor g in that basis has the error (0, 0) + the sum of (i, i) * ((i, 0) - g[i])^2.
PORTABLE void ldl_decompose(real *matrix, const int order) {
    const real energy = matrix[0];
    real error = energy;
    FOR_TEAM (k, 1, order, order)
        matrix[AT(k, k)] *= 1 + 1e-14; // keeps rounding from making the matrix indefinite
    UNROLLED
    for (int k = 1; k <= order; k++) {
        team_wait(order);
        const real_mask adds_energy = matrix[AT(k, k)] > 1e-9;
        const real pivot = real_if(adds_energy, matrix[AT(k, k)], real_of(1));
        const real inverse = real_if(adds_energy, 1 / pivot, real_of(0));
        const real coefficient = matrix[AT(k, 0)] * inverse;
        error -= matrix[AT(k, 0)] * coefficient;
        FOR_TEAM (i, k + 1, order, order) {
            const real share = matrix[AT(i, k)] * inverse;
            matrix[AT(i, 0)] -= matrix[AT(i, k)] * coefficient;
            UNROLLED
            for (int j = k + 1; j <= i; j++)
                matrix[AT(i, j)] -= share * matrix[AT(j, k)];
        }
        team_wait(order);
        FOR_TEAM (i, k + 1, order, order)
            matrix[AT(i, k)] *= inverse;
        if (team_rank(order) == 0) {
            matrix[AT(k, 0)] = coefficient;
            matrix[AT(k, k)] = real_if(adds_energy, pivot, real_of(0));
        }
    }
    if (team_rank(order) == 0)
        matrix[0] = real_max(error, 1e-15 * energy + 1e-9);
    team_wait(order);
}

// Adds a slice to `steps`, which holds a matrix as its column 0 and its steps down the diagonals.
// Only the first `order` lags of the summary's `stored_order` are used.
PORTABLE void add_slice_steps(real *steps, struct column slice, real weight, const int order,
                              const int stored_order) {
    FOR_TEAM (i, 0, order, order)
        steps[AT(i, 0)] += weight * column_get(slice, SLICE_LAGS + i);
    FOR_TEAM (i, 0, order - 1, order) {
        const real head = column_get(slice, SLICE_HEAD(stored_order) + i);
        const real tail = column_get(slice, SLICE_TAIL(stored_order) + i);
        UNROLLED
        for (int j = 0; j <= i; j++)
            steps[AT(i + 1, j + 1)] +=
                weight *
                exact_multiply_add(head, column_get(slice, SLICE_HEAD(stored_order) + j),
                                   -tail * column_get(slice, SLICE_TAIL(stored_order) + j));
    }
}

// Adds up the steps down each diagonal. `matrix` may be `steps` itself.
PORTABLE void matrix_from_steps(real *matrix, const real *steps, const int order) {
    team_wait(order);
    FOR_TEAM (lag, 0, order, order) {
        real sum = matrix[AT(lag, 0)] = steps[AT(lag, 0)];
        UNROLLED
        for (int j = 1; lag + j <= order; j++)
            matrix[AT(lag + j, j)] = sum += steps[AT(lag + j, j)];
    }
    team_wait(order);
}

PORTABLE void clear_matrix(real *matrix, const int order) {
    FOR_TEAM (i, 0, MATRIX_SIZE(order) - 1, order)
        matrix[i] = real_of(-0.0); // x + -0.0 is always x, so the first addition is free
    team_wait(order);
}

// No Rice code gets cheaper below this variance: that of errors of half the samples' step.
PORTABLE double variance_floor(struct bit_usage usage) {
    return 0.25 * (double)(UINT64_C(1) << 2 * wasted_bits(usage));
}

// Rice coding pays for the logarithm of the error, so a fit must not favour the loud slices: each
// is weighted by the inverse of the variance that its own best predictor leaves. SLICE_WEIGHT comes
// in holding the variance_floor. SLICE_LOG_SCALE gets the bits that the weight hides from a price,
// so that they can be added back.
PORTABLE void weigh_slice(struct column slice, const int stored_order) {
    const int order = LESSER(stored_order, (int)QUICK_ORDER);
    real matrix[MATRIX_SIZE(QUICK_ORDER)];
    clear_matrix(matrix, order);
    add_slice_steps(matrix, slice, real_of(1), order, stored_order);
    matrix_from_steps(matrix, matrix, order);
    // Where a sound stops just before a slice, a predictor of zeros fits the silence perfectly and
    // would win a huge weight. So history that is far louder than the targets counts as error.
    const real cut_off = real_max(matrix[AT(order, order)] - 2 * matrix[0], real_of(0));
    ldl_decompose(matrix, order);

    const real targets = column_get(slice, SLICE_TARGETS);
    const real variance = (matrix[0] + cut_off) / real_max(targets - (double)order, real_of(1)) +
                          column_get(slice, SLICE_WEIGHT);
    column_set(slice, SLICE_WEIGHT, 1 / variance);
    column_set(slice, SLICE_LOG_SCALE, 0.5 * targets * real_log2(variance));
}

// What a block's slices add up to, beside its matrix.
struct block_totals {
    real targets;
    real weight;    // the sum over its targets, but for silence, which is predicted exactly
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
    totals->weight += real_if(column_get(slice, SLICE_LAGS) > 0,
                              column_get(slice, SLICE_TARGETS) * weight, real_of(0));
    totals->log_scale += column_get(slice, SLICE_LOG_SCALE);
}
