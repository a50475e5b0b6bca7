// A subframe's fit: the LDL decomposition of its weighted covariance. Every predictor is rounded
// and priced from it. A price is a size in bits that is worked out without touching the samples.
#pragma once

#include "encode/model/covariance.h"

// The rows of a fit: the targets' weighted energy; the sum of their weights, silence apart; and the
// matrix as ldl_decompose leaves it. The lattice's reflection coefficients follow, if the plan uses
// them, until reduction.h takes those rows for its sweeps of swaps.
enum { FIT_ENERGY, FIT_WEIGHT, FIT_SWEEPS, FIT_LDL };
#define MAX_SWEEPS(order) LESSER(order, 24)
#define FIT_REFLECTIONS(order) (FIT_LDL + MATRIX_SIZE(order))
#define FIT_SWAPS(order) FIT_REFLECTIONS(order)
#define FIT_ROWS(plan)                                                                             \
    (FIT_SWAPS((plan)->analysis_order) +                                                           \
     (plan)->analysis_order * ((plan)->effort.refits ? MAX_SWEEPS((plan)->analysis_order) : 1))

PORTABLE real ldl_get(struct column fit, int row, int col) {
    return column_get(fit, FIT_LDL + AT(row, col));
}

// The least-squares predictor, in the basis of ldl_decompose.
PORTABLE void load_ideal(real *ideal, struct column fit, const int order) {
    UNROLLED
    for (int i = 0; i < order; i++)
        ideal[i] = ldl_get(fit, i + 1, 0);
}

// The bits that so many residuals take if their squared error is `error`, less a constant that is
// the same for all predictors of a subframe.
PORTABLE real error_bits(real error, real samples) {
    return 0.5 * samples * real_log2(real_clamp(error, 1e-30, 1e60));
}

// The shift at which one more bit in each coefficient would save as much as it costs. `history` is
// the sum of D: rounding to a step s adds history * s^2 / 12 to the error.
PORTABLE real balanced_shift(real history, real error, real samples, real order) {
    return error_bits(samples * history / (12 * order * error), real_of(1));
}

// What each order adds to a subframe: a coefficient, and a warm-up sample in place of a residual.
PORTABLE real order_bits(real bits, real precision) {
    enum { TYPICAL_RESIDUAL_BITS = 7 };
    return bits + precision - (double)TYPICAL_RESIDUAL_BITS;
}

// order_bits at the likely precision, for use before any coefficient is known.
PORTABLE real bits_per_order(real history, real error, real samples, real bits, const int order) {
    const real shift = balanced_shift(history, error, samples, real_of(order));
    return order_bits(bits, real_clamp(shift + 2, 3, 12));
}

// Prices a subframe at its best order, from its decomposed matrix.
PORTABLE real price_subframe(const real *ldl, struct block_totals totals, real energy, real samples,
                             real bits, const int order) {
    enum { TYPICAL_HEADERS = 27 };
    real history = real_of(0), error = ldl[0];
    UNROLLED
    for (int i = 1; i <= order; i++)
        history += ldl[AT(i, i)];
    const real per_order = bits_per_order(history, error, samples, bits, order);
    real best = real_of(1e18);
    UNROLLED
    for (int i = order; i > 0; i--) {
        best = real_min(error_bits(error, samples) + (double)i * per_order, best);
        error += ldl[AT(i, i)] * ldl[AT(i, 0)] * ldl[AT(i, 0)];
    }
    best = real_min(error_bits(error, samples), best);

    // A Rice code takes about 2.05 bits more than log2 of the deviation, and never under one bit.
    const real targets = real_max(totals.targets, real_of(1));
    const real coded =
        best - error_bits(targets, samples) + samples * (totals.log_scale / targets + 2.05);
    const real size = real_min(real_max(coded, samples), samples * bits);
    return real_if(energy > 0, size + (double)TYPICAL_HEADERS, bits + (double)SUBFRAME_HEADER_BITS);
}

// The Levinson step: raises the prediction error filter [1, -a...] by one order.
PORTABLE void lattice_step_up(real *filter, int new_order, real reflection) {
    filter[new_order] = real_of(0);
    ROLLED
    for (int i = 0; 2 * i <= new_order; i++) {
        const real low = filter[i], high = filter[new_order - i];
        filter[i] = low + reflection * high;
        filter[new_order - i] = high + reflection * low;
    }
}

// Burg's recursion, on the covariance in place of the samples: each reflection coefficient makes
// the sum of the forward and backward errors least. The fit holds the matrix, not yet decomposed.
PORTABLE void fit_lattice(struct column fit, const int order) {
    real filter[FLAC_MAX_LPC_ORDER + 1];
    filter[0] = real_of(1);
    ROLLED
    for (int m = 1; m <= order; m++) {
        filter[m] = real_of(0);
        real cross = real_of(0), energy = real_of(0);
        for (int i = 0; i <= m; i++) {
            real forward = real_of(0), backward = real_of(0);
            for (int j = 0; j <= m; j++) {
                const real entry = ldl_get(fit, GREATER(i, j), LESSER(i, j));
                forward += entry * filter[j];
                backward += entry * filter[m - j];
            }
            cross += filter[i] * backward;
            energy += filter[i] * forward + filter[m - i] * backward;
        }
        const real reflection = real_clamp(-2 * cross / real_max(energy, real_of(1e-9)), -1, 1);
        column_set(fit, FIT_REFLECTIONS(order) + m - 1, reflection);
        lattice_step_up(filter, m, reflection);
    }
}

PORTABLE void store_matrix(struct column fit, const real *matrix, const int order) {
    FOR_TEAM (i, 0, MATRIX_SIZE(order) - 1, order)
        column_set(fit, FIT_LDL + i, matrix[i]);
}

// The length, depth and wasted bits of each lane's subframe.
struct subframe_shape {
    real samples, bits, wasted;
};

PORTABLE struct subframe_shape shape_of(const struct subframe *subframes) {
    double samples[LANES], bits[LANES], wasted[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        samples[lane] = subframes[lane].samples;
        bits[lane] = subframes[lane].bits;
        wasted[lane] = subframes[lane].wasted;
    }
    const struct subframe_shape shape = {real_load(samples), real_load(bits), real_load(wasted)};
    return shape;
}

// Fits each lane's subframe to its slices, which lie `slice_step` doubles apart, and prices it.
// `matrix` is room for MATRIX_SIZE(order) reals.
PORTABLE void fit_block(const struct plan *plan, struct subframe *subframes, struct column fit,
                        struct column slice, size_t slice_step, uint32_t slices, real *matrix,
                        const int order) {
    struct block_totals totals = no_totals();
    clear_matrix(matrix, order);
    ROLLED
    for (uint32_t c = 0; c < slices; c++)
        add_slice(matrix, &totals, column_moved(slice, c * slice_step), order);
    matrix_from_steps(matrix, matrix, order);
    if (plan->use_lattice) {
        store_matrix(fit, matrix, order);
        team_wait(order);
        if (team_rank(order) == 0)
            fit_lattice(fit, order);
    }
    const real energy = matrix[0];
    team_wait(order);
    ldl_decompose(matrix, order);
    store_matrix(fit, matrix, order);
    if (team_rank(order) != 0)
        return;

    const struct subframe_shape shape = shape_of(subframes);
    column_set(fit, FIT_ENERGY, energy);
    column_set(fit, FIT_WEIGHT, totals.weight * real_exp2(2 * shape.wasted));
    totals.log_scale -= totals.targets * shape.wasted;
    const real price = price_subframe(matrix, totals, energy, shape.samples, shape.bits, order);
    for (int lane = 0; lane < LANES; lane++)
        if (subframes[lane].searching)
            subframes[lane].price = (uint32_t)LANE(price, lane);
}

// Multiplies a predictor by L^T, in place, so that entry i - 1 is its coefficient of orthogonal lag
// i. See ldl_decompose.
PORTABLE void to_ldl_basis(real *coefficients, struct column fit, const int order) {
    UNROLLED
    for (int i = 1; i <= order; i++) {
        fit = column_afresh(fit, order);
        real sum = coefficients[i - 1];
        UNROLLED
        for (int k = i + 1; k <= order; k++)
            sum += ldl_get(fit, k, i) * coefficients[k - 1];
        coefficients[i - 1] = sum;
    }
}
