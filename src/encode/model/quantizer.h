// Rounds a fit to the integer predictors that FLAC stores, and shortlists those worth measuring.
// `ideal` is always the unrounded predictor, in the basis of ldl_decompose.
#pragma once

#include "encode/model/fit.h"

// How a predictor is stored: `order` integers of `precision` bits, in steps of 2^-shift.
struct quantizer {
    real order, precision, shift;
};

// Solves for the coefficients from the highest lag to the lowest, and rounds each before it solves
// for the next, so that the lower lags make up for the rounding (Babai's nearest-plane method).
// `whole` gets the integers. Returns their squared error. Unless `flipped_lag` is 0, that lag's
// coefficient is rounded to the second-nearest integer.
PORTABLE real round_coefficients(struct column fit, const real *ideal, struct quantizer quantizer,
                                 int flipped_lag, real *whole, const int order) {
    const real scale = real_exp2(quantizer.shift), unit = real_exp2(-quantizer.shift);
    const real limit = real_exp2(quantizer.precision - 1);
    real rest[FLAC_MAX_LPC_ORDER], error = ldl_get(fit, 0, 0);
    UNROLLED
    for (int i = 0; i < order; i++)
        rest[i] = ideal[i];
    UNROLLED
    for (int i = order; i > 0; i--) {
        real wanted = rest[i - 1] * scale;
        if (i == flipped_lag)
            wanted += real_if(wanted > real_round(wanted), real_of(0.5), real_of(-0.5));
        const real nearest = real_round(real_min(real_max(wanted, -limit), limit - 1));
        whole[i - 1] = real_if(quantizer.order >= (double)i, nearest, real_of(0));
        const real coefficient = whole[i - 1] * unit, miss = rest[i - 1] - coefficient;
        error += ldl_get(fit, i, i) * miss * miss;
        UNROLLED
        for (int k = 1; k < i; k++)
            rest[k - 1] -= ldl_get(fit, i, k) * coefficient;
    }
    return error;
}

// round_coefficients, and if the plan asks, the best result of flipping each lag in turn: the lower
// lags may make up for the larger rounding error better than for the smaller. Lag 1 is rounded
// last, with none left to make up for it, so it is never flipped.
PORTABLE real best_rounding(const struct plan *plan, struct column fit, const real *ideal,
                            struct quantizer quantizer, real *whole, const int order) {
    real least = round_coefficients(fit, ideal, quantizer, 0, whole, order);
    ROLLED
    for (int flipped_lag = 2; plan->flip_roundings && flipped_lag <= (int)plan->max_order;
         flipped_lag++) {
        real other[FLAC_MAX_LPC_ORDER];
        const real error = round_coefficients(fit, ideal, quantizer, flipped_lag, other, order);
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

// `chosen` is the order to study, and `order` that of the fit.
PORTABLE struct order_facts study_order(const struct plan *plan, struct subframe_shape shape,
                                        struct column fit, const real *ideal, real chosen,
                                        real error_floor, const int order) {
    real rest[FLAC_MAX_LPC_ORDER], largest = real_of(0x1p-8), history = real_of(0);
    real error = ldl_get(fit, 0, 0);
    UNROLLED
    for (int i = 0; i < order; i++)
        rest[i] = ideal[i];
    UNROLLED
    for (int i = order; i > 0; i--) {
        const real_mask used = chosen >= (double)i;
        const real coefficient = real_if(used, rest[i - 1], real_of(0));
        const real energy = ldl_get(fit, i, i);
        largest = real_max(real_abs(coefficient), largest);
        history += real_if(used, energy, real_of(0));
        error += real_if(used, real_of(0), energy * ideal[i - 1] * ideal[i - 1]);
        UNROLLED
        for (int k = 1; k < i; k++)
            rest[k - 1] -= ldl_get(fit, i, k) * coefficient;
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

PORTABLE struct quantizer quantizer_at(struct order_facts facts, real precision) {
    const struct quantizer quantizer = {
        facts.order, precision, real_clamp(precision - facts.whole_bits, 0, FLAC_MAX_SHIFT)};
    return quantizer;
}

// A shortlist is an array of keys, the cheapest first. A key is a whole number with a price in its
// high bits, and in the low ones a tag that settles ties and says what was priced. So min and max
// alone sort a list in every lane at once.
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

// Divides a whole number by `range`, and returns the remainder.
PORTABLE real take_digit(real *number, double range) {
    const real rest = real_round(*number * (1 / range) - (0.5 - 0.5 / range));
    const real digit = *number - rest * range;
    *number = rest;
    return digit;
}

PORTABLE real quantizer_tag(struct quantizer quantizer) {
    return (quantizer.order * 16 + quantizer.precision) * 16 + quantizer.shift;
}

PORTABLE struct quantizer quantizer_of_key(real key) {
    struct quantizer quantizer;
    quantizer.shift = take_digit(&key, 16);
    quantizer.precision = take_digit(&key, 16);
    quantizer.order = take_digit(&key, 64);
    return quantizer;
}

// Shortlists the plan's orders_tried cheapest orders. Each key's tag is its order.
PORTABLE void shortlist_orders(const struct plan *plan, struct subframe_shape shape,
                               struct column fit, const real *ideal, real error_floor, real *keys,
                               const int order) {
    real history = real_of(0), error = ldl_get(fit, 0, 0);
    for (int i = 1; i <= order; i++)
        history += ldl_get(fit, i, i);
    const real per_order =
        bits_per_order(history, real_max(error, error_floor), shape.samples, shape.bits, order);
    shortlist_clear(keys, plan->orders_tried);
    ROLLED
    for (int i = order; i > 0; i--) {
        const real bits =
            error_bits(real_max(error, error_floor), shape.samples) + (double)i * per_order;
        if (i <= (int)plan->max_order)
            shortlist_add(keys, plan->orders_tried, shortlist_key(bits, real_of(i)));
        error += ldl_get(fit, i, i) * ideal[i - 1] * ideal[i - 1];
    }
}

// Prices the order `chosen` at each of the plan's precisions, and adds those to a shortlist.
PORTABLE void shortlist_precisions(const struct plan *plan, struct subframe_shape shape,
                                   struct column fit, const real *ideal, real chosen,
                                   real error_floor, real *keys, uint32_t count, const int order) {
    const struct order_facts facts =
        study_order(plan, shape, fit, ideal, chosen, error_floor, order);
    const double tried = plan->precisions_tried;
    // The precisions are centred one bit below the best on average, because a lucky rounding saves
    // most where the steps are coarse.
    const real wanted = real_max(facts.best_precision + 0.5 * (tried - 1) - 1, real_of(tried + 1));
    real precision =
        plan->precision ? facts.max_precision : real_round(real_min(wanted, facts.max_precision));
    ROLLED
    for (uint32_t i = 0; i < plan->precisions_tried; i++, precision -= 1) {
        const struct quantizer quantizer = quantizer_at(facts, precision);
        real whole[FLAC_MAX_LPC_ORDER];
        const real error = round_coefficients(fit, ideal, quantizer, 0, whole, order);
        const real bits = error_bits(real_max(error, error_floor), shape.samples) +
                          chosen * order_bits(shape.bits, precision);
        shortlist_add(keys, count, shortlist_key(bits, quantizer_tag(quantizer)));
    }
}

// Shortlists the `count` cheapest quantizers for a fit. An error below `error_floor` counts as
// that.
PORTABLE void shortlist_quantizers(const struct plan *plan, struct subframe_shape shape,
                                   struct column fit, const real *ideal, real error_floor,
                                   real *keys, uint32_t count, const int order) {
    real orders[MAX_ORDERS_TRIED];
    shortlist_orders(plan, shape, fit, ideal, error_floor, orders, order);
    shortlist_clear(keys, count);
    ROLLED
    for (uint32_t i = 0; i < plan->orders_tried; i++)
        shortlist_precisions(plan, shape, fit, ideal, take_digit(&orders[i], TAG_RANGE),
                             error_floor, keys, count, order);
}
