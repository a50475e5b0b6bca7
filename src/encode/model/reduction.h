// Changes a fit to a basis in which rounding costs less, by the LLL algorithm.
//
// A coordinate's rounding adds its D to the error, times the square of the miss. In audio the first
// lags have by far the largest D. Sums and differences of lags are just as good a basis for whole
// coefficients, and can share the same product of the Ds more evenly, which makes their sum less.
//
// Each swap replaces two neighbouring basis vectors (a, b) with (b - q a, a). The fit keeps every
// q, so that a vector can be taken from one basis to the other by going through the swaps again.
#pragma once

#include "encode/model/quantizer.h"

#define NO_SWAP 0.5 // in place of a q, which is whole

// The row of the swap of vectors k - 1 and k.
PORTABLE int swap_row(int sweep, int k, const int order) {
    return FIT_SWAPS(order) + sweep * order + k - 1;
}

// Updates how far a later vector, or the target, leans on the two that are swapped.
PORTABLE void swap_leans(real *on_first, real *on_second, real rest, real new_lean,
                         real_mask swaps) {
    const real a = *on_first, b = *on_second, on_new_second = a - rest * b;
    *on_first = real_if(swaps, b + new_lean * on_new_second, a);
    *on_second = real_if(swaps, on_new_second, b);
}

// Swaps vectors k - 1 and k in the lanes that allow it and gain by it. Returns q, or NO_SWAP.
PORTABLE real swap_if_better(real *ldl, int k, real_mask allowed, const int order) {
    const real first = ldl[AT(k - 1, k - 1)], second = ldl[AT(k, k)], lean = ldl[AT(k, k - 1)];
    const real q = real_round(lean), rest = lean - q, new_first = second + rest * rest * first;
    const real_mask swaps =
        allowed & (new_first < 0.95 * first) & (second > 0) & (real_abs(q) < 0x1p12);
    if (!any_lane(swaps))
        return real_of(NO_SWAP);
    const real ratio = first / new_first, new_lean = rest * ratio;
    team_wait(order);
    FOR_TEAM (j, 1, k - 2, order) {
        const real a = ldl[AT(k - 1, j)], b = ldl[AT(k, j)];
        ldl[AT(k - 1, j)] = real_if(swaps, b - q * a, a);
        ldl[AT(k, j)] = real_if(swaps, a, b);
    }
    FOR_TEAM (i, k + 1, order, order)
        swap_leans(&ldl[AT(i, k - 1)], &ldl[AT(i, k)], rest, new_lean, swaps);
    if (team_rank(order) == 0) {
        swap_leans(&ldl[AT(k - 1, 0)], &ldl[AT(k, 0)], rest, new_lean, swaps);
        ldl[AT(k - 1, k - 1)] = real_if(swaps, new_first, first);
        ldl[AT(k, k)] = real_if(swaps, second * ratio, second);
        ldl[AT(k, k - 1)] = real_if(swaps, new_lean, lean);
    }
    team_wait(order);
    return real_if(swaps, q, real_of(NO_SWAP));
}

// Reduces the basis of each searching lane, up to its cheapest order. `ldl` is room for
// MATRIX_SIZE(order) reals.
PORTABLE void reduce_fit(const struct plan *plan, const struct subframe *subframes,
                         struct column fit, real *ldl, const int order) {
    double searching[LANES];
    for (int lane = 0; lane < LANES; lane++)
        searching[lane] = subframes[lane].searching != 0;
    real ideal[FLAC_MAX_LPC_ORDER];
    load_ideal(ideal, fit, order);
    const real last =
        real_load(searching) * cheapest_order(plan, shape_of(subframes), fit, ideal, order);
    FOR_TEAM (i, 0, MATRIX_SIZE(order) - 1, order)
        ldl[i] = column_get(fit, FIT_LDL + i);
    team_wait(order);
    int sweeps = 0;
    ROLLED
    for (; sweeps < MAX_SWEEPS(order); sweeps++) {
        bool swapped = false;
        UNROLLED
        for (int k = order; k > 1; k--) {
            const real q = swap_if_better(ldl, k, last >= (double)k, order);
            if (team_rank(order) == 0)
                column_set(fit, swap_row(sweeps, k, order), q);
            swapped |= any_lane(q != NO_SWAP);
        }
        if (!swapped)
            break;
    }
    if (team_rank(order) == 0)
        column_set(fit, FIT_SWEEPS, real_of(sweeps));
    store_matrix(fit, ldl, order);
}

PORTABLE int sweep_count(struct column fit) {
    return (int)LANE(column_get(fit, FIT_SWEEPS), 0);
}

// Takes a predictor's coefficients, and a gradient with respect to them, to the reduced basis.
PORTABLE void to_reduced_basis(real *predictor, real *gradient, struct column fit,
                               const int order) {
    ROLLED
    for (int sweep = 0, sweeps = sweep_count(fit); sweep < sweeps; sweep++) {
        fit = column_afresh(fit, order);
        UNROLLED
        for (int k = order - 1; k > 0; k--) {
            const real q = column_get(fit, swap_row(sweep, k + 1, order));
            const real_mask swapped = q != NO_SWAP;
            const real a = predictor[k - 1], b = predictor[k];
            predictor[k - 1] = real_if(swapped, b, a);
            predictor[k] = real_if(swapped, a + q * b, b);
            const real along_a = gradient[k - 1], along_b = gradient[k];
            gradient[k - 1] = real_if(swapped, along_b - q * along_a, along_a);
            gradient[k] = real_if(swapped, along_a, along_b);
        }
    }
}

// Takes a predictor's coordinates back to its coefficients.
PORTABLE void from_reduced_basis(real *predictor, struct column fit, const int order) {
    ROLLED
    for (int sweep = sweep_count(fit) - 1; sweep >= 0; sweep--) {
        fit = column_afresh(fit, order);
        UNROLLED
        for (int k = 1; k < order; k++) {
            const real q = column_get(fit, swap_row(sweep, k + 1, order));
            const real a = predictor[k - 1], b = predictor[k];
            predictor[k - 1] = real_if(q != NO_SWAP, b - q * a, a);
            predictor[k] = real_if(q != NO_SWAP, a, b);
        }
    }
}
