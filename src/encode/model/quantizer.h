// Rounds a fit to the integer predictors that FLAC stores, and shortlists those worth measuring.
#pragma once

#include "encode/model/fit.h"

// The steps and limits that one order and precision allow.
struct grid {
    real order, precision, shift;
};

// Solves for the coefficients from the last to the first, rounding each, so that the earlier ones
// make up for the later ones' rounding. `aim` is in the factor's basis. Returns the error;
// `whole` gets the stored integers. The coefficient of lag `detour`, if that is not 0, takes the
// second-nearest one.
PORTABLE real round_along_factor(struct column fit, const real *aim, struct grid grid, int detour,
                                 real *whole, const int order) {
    const real scale = real_exp2(grid.shift), unit = real_exp2(-grid.shift);
    const real limit = real_exp2(grid.precision - 1);
    real rest[FLAC_MAX_LPC_ORDER], error = factor_get(fit, 0, 0);
    UNROLLED
    for (int i = 0; i < order; i++)
        rest[i] = aim[i];
    UNROLLED
    for (int i = order; i > 0; i--) {
        real wanted = rest[i - 1] * scale;
        if (i == detour)
            wanted += real_if(wanted > real_round(wanted), real_of(0.5), real_of(-0.5));
        const real nearest = real_round(real_min(real_max(wanted, -limit), limit - 1));
        whole[i - 1] = real_if(grid.order >= (double)i, nearest, real_of(0));
        const real coefficient = whole[i - 1] * unit, miss = rest[i - 1] - coefficient;
        error += factor_get(fit, i, i) * miss * miss;
        UNROLLED
        for (int k = 1; k < i; k++)
            rest[k - 1] -= factor_get(fit, i, k) * coefficient;
    }
    return error;
}

// The same, and if the plan asks, the best of the detours too: the earlier coefficients may make up
// for a worse rounding better. Nothing comes before lag 1.
PORTABLE real round_with_detours(const struct plan *plan, struct column fit, const real *aim,
                                 struct grid grid, real *whole, const int order) {
    real least = round_along_factor(fit, aim, grid, 0, whole, order);
    ROLLED
    for (int detour = 2; plan->detours && detour <= (int)plan->max_order; detour++) {
        real other[FLAC_MAX_LPC_ORDER];
        const real error = round_along_factor(fit, aim, grid, detour, other, order);
        UNROLLED
        for (int i = 0; i < order; i++)
            whole[i] = real_if(error < least, other[i], whole[i]);
        least = real_min(error, least);
    }
    return least;
}

// What all precisions of one order share.
struct order_facts {
    real order;
    real whole_bits; // that the largest coefficient needs before the point, with its sign
    real best_precision, max_precision;
};

PORTABLE struct order_facts study_order(const struct plan *plan, struct subframe_shape shape,
                                        struct column fit, const real *aim, real chosen,
                                        real error_floor, const int order) {
    real rest[FLAC_MAX_LPC_ORDER], largest = real_of(0x1p-8), history = real_of(0);
    real error = factor_get(fit, 0, 0);
    UNROLLED
    for (int i = 0; i < order; i++)
        rest[i] = aim[i];
    UNROLLED
    for (int i = order; i > 0; i--) {
        const real_mask used = chosen >= (double)i;
        const real coefficient = real_if(used, rest[i - 1], real_of(0));
        const real energy = factor_get(fit, i, i);
        largest = real_max(real_abs(coefficient), largest);
        history += real_if(used, energy, real_of(0));
        error += real_if(used, real_of(0), energy * aim[i - 1] * aim[i - 1]);
        UNROLLED
        for (int k = 1; k < i; k++)
            rest[k - 1] -= factor_get(fit, i, k) * coefficient;
    }
    struct order_facts facts;
    facts.order = chosen;
    facts.whole_bits = real_exponent(real_min(largest, real_of(0x1p16))) + 2;
    facts.best_precision = facts.whole_bits + balanced_shift(history, real_max(error, error_floor),
                                                             shape.samples, chosen);
    // Old decoders predict audio of up to 16 bits in 32-bit sums.
    const real sum_limit = 32 - shape.bits - real_exponent(chosen);
    const real most = real_of(plan->precision ? plan->precision : (uint32_t)FLAC_MAX_PRECISION);
    facts.max_precision = plan->format.bits <= 16 ? real_min(sum_limit, most) : most;
    return facts;
}

PORTABLE struct grid grid_at(struct order_facts facts, real precision) {
    const struct grid grid = {facts.order, precision,
                              real_clamp(precision - facts.whole_bits, 0, FLAC_MAX_SHIFT)};
    return grid;
}

// A shortlist is sorted keys: whole numbers with a cost in their high bits, and a tag in the low
// ones that settles ties and says what the cost is for.
#define TAG_RANGE 0x1p14
#define NO_KEY 0x1p50

PORTABLE real shortlist_key(real bits, real tag) {
    return real_round(8 * bits) * TAG_RANGE + tag;
}

PORTABLE void shortlist_clear(real *keys, uint32_t count) {
    ROLLED
    for (uint32_t i = 0; i < count; i++)
        keys[i] = real_of(NO_KEY);
}

PORTABLE void shortlist_add(real *keys, uint32_t count, real key) {
    ROLLED
    for (uint32_t i = 0; i < count; i++) {
        const real held = keys[i];
        keys[i] = real_min(key, held);
        key = real_max(key, held);
    }
}

// Takes the lowest digit, in base `range`, off a whole number.
PORTABLE real take_digit(real *number, double range) {
    const real rest = real_round(*number * (1 / range) - (0.5 - 0.5 / range));
    const real digit = *number - rest * range;
    *number = rest;
    return digit;
}

PORTABLE real grid_tag(struct grid grid) {
    return (grid.order * 16 + grid.precision) * 16 + grid.shift;
}

PORTABLE struct grid grid_of_key(real key) {
    struct grid grid;
    grid.shift = take_digit(&key, 16);
    grid.precision = take_digit(&key, 16);
    grid.order = take_digit(&key, 64);
    return grid;
}

// The plan's orders_tried most promising orders, as the tags of keys.
PORTABLE void shortlist_orders(const struct plan *plan, struct subframe_shape shape,
                               struct column fit, const real *aim, real error_floor, real *keys,
                               const int order) {
    real history = real_of(0), error = factor_get(fit, 0, 0);
    for (int i = 1; i <= order; i++)
        history += factor_get(fit, i, i);
    const real per_order =
        bits_per_order(history, real_max(error, error_floor), shape.samples, shape.bits, order);
    shortlist_clear(keys, plan->orders_tried);
    ROLLED
    for (int i = order; i > 0; i--) {
        const real bits =
            error_bits(real_max(error, error_floor), shape.samples) + (double)i * per_order;
        if (i <= (int)plan->max_order)
            shortlist_add(keys, plan->orders_tried, shortlist_key(bits, real_of(i)));
        error += factor_get(fit, i, i) * aim[i - 1] * aim[i - 1];
    }
}

// Prices the plan's precisions of one order, and adds their grids to a shortlist.
PORTABLE void shortlist_precisions(const struct plan *plan, struct subframe_shape shape,
                                   struct column fit, const real *aim, real chosen,
                                   real error_floor, real *keys, uint32_t count, const int order) {
    const struct order_facts facts = study_order(plan, shape, fit, aim, chosen, error_floor, order);
    const double tried = plan->precisions_tried;
    // Centred a bit low, since a lucky rounding pays most at the coarser steps.
    const real wanted = real_max(facts.best_precision + 0.5 * (tried - 1) - 1, real_of(tried + 1));
    real precision =
        plan->precision ? facts.max_precision : real_round(real_min(wanted, facts.max_precision));
    ROLLED
    for (uint32_t i = 0; i < plan->precisions_tried; i++, precision -= 1) {
        const struct grid grid = grid_at(facts, precision);
        real whole[FLAC_MAX_LPC_ORDER];
        const real error = round_along_factor(fit, aim, grid, 0, whole, order);
        const real bits = error_bits(real_max(error, error_floor), shape.samples) +
                          chosen * order_bits(shape.bits, precision);
        shortlist_add(keys, count, shortlist_key(bits, grid_tag(grid)));
    }
}

// The `count` cheapest grids for a fit, counting no error as less than `error_floor`.
PORTABLE void shortlist_grids(const struct plan *plan, struct subframe_shape shape,
                              struct column fit, const real *aim, real error_floor, real *keys,
                              uint32_t count, const int order) {
    real orders[MAX_ORDERS_TRIED];
    shortlist_orders(plan, shape, fit, aim, error_floor, orders, order);
    shortlist_clear(keys, count);
    ROLLED
    for (uint32_t i = 0; i < plan->orders_tried; i++)
        shortlist_precisions(plan, shape, fit, aim, take_digit(&orders[i], TAG_RANGE), error_floor,
                             keys, count, order);
}
