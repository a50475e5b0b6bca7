// Rounds a fit to the integer predictors that FLAC stores, and shortlists those worth measuring.
// `ideal` is always the unrounded predictor, in the basis of ldl_decompose.
#pragma once

#include "encode/model/fit.h"

// How a predictor is stored: `order` integers of `precision` bits, in steps of 2^-shift.
struct quantizer {
    real order, precision, shift;
};

// The same for all of a predictor's coordinates.
struct rounding {
    real shift;   // the step is 2^-shift
    real order;   // the coordinates after so many are zero
    real limit;   // each is from -limit to limit - 1 steps
    real flipped; // the one that is rounded to its second-nearest integer, or 0 for none
};

// What a prediction adds to the error by being rounded down to an integer, if its step is `unit`: a
// variance of (1 - unit^2) / 12, and a mean of (1 - unit) / 2 where a Rice code would like -1/4. So
// very quiet audio is better off with coarse coefficients.
PORTABLE real rounding_down_error(struct column fit, real unit) {
    return column_get(fit, FIT_WEIGHT) * (1 - unit) * (7.0 / 12 - unit * (1.0 / 6));
}

// The best value of coordinate i, given the later ones.
PORTABLE real best_coordinate(struct column fit, const real *ideal, const real *coordinates, int i,
                              const int order) {
    real best = ideal[i - 1];
    UNROLLED
    for (int k = order; k > i; k--)
        best -= ldl_get(fit, k, i) * coordinates[k - 1];
    return best;
}

// Solves for the coordinates from the last to the first, and rounds each before it solves for the
// next, so that the earlier ones make up for the rounding (Babai's nearest-plane method). `whole`
// gets the integers. Returns their squared error.
PORTABLE real round_coordinates(struct column fit, const real *ideal, struct rounding rounding,
                                real *whole, const bool may_flip, const int order) {
    const real scale = real_exp2(rounding.shift), unit = real_exp2(-rounding.shift);
    real coordinates[FLAC_MAX_LPC_ORDER];
    real error = ldl_get(fit, 0, 0) + rounding_down_error(fit, unit);
    UNROLLED
    for (int i = order; i > 0; i--) {
        fit = column_afresh(fit, order);
        const real best = best_coordinate(fit, ideal, coordinates, i, order), wanted = best * scale;
        real nearest = real_round(real_min(real_max(wanted, -rounding.limit), rounding.limit - 1));
        if (may_flip && any_lane(rounding.flipped == (double)i))
            nearest += real_if(rounding.flipped == (double)i,
                               real_if(wanted > nearest, real_of(1), real_of(-1)), real_of(0));
        whole[i - 1] = real_if(rounding.order >= (double)i, nearest, real_of(0));
        coordinates[i - 1] = whole[i - 1] * unit;
        const real miss = best - coordinates[i - 1];
        error += ldl_get(fit, i, i) * miss * miss;
    }
    return error;
}

// For a fit that is not reduced, whose coordinates are the coefficients.
PORTABLE real round_coefficients(struct column fit, const real *ideal, struct quantizer quantizer,
                                 real *whole, const int order) {
    const struct rounding rounding = {quantizer.shift, quantizer.order,
                                      real_exp2(quantizer.precision - 1), real_of(0)};
    return round_coordinates(fit, ideal, rounding, whole, false, order);
}

PORTABLE uint32_t precision_limit(const struct plan *plan) {
    return plan->precision ? plan->precision : (uint32_t)FLAC_MAX_PRECISION;
}

// Old decoders predict audio of up to 16 bits in 32-bit sums, and so does the GPU. Those hold the
// prediction and the residual while the coefficients' magnitudes add up to less than this.
PORTABLE real magnitude_limit(const struct plan *plan, real bits) {
    return plan->format.bits <= 16 ? real_exp2(32 - bits) - 1 : real_of(0x1p30);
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
    real coefficients[FLAC_MAX_LPC_ORDER], largest = real_of(0x1p-8), history = real_of(0);
    real error = ldl_get(fit, 0, 0);
    UNROLLED
    for (int i = order; i > 0; i--) {
        fit = column_afresh(fit, order);
        const real_mask used = chosen >= (double)i;
        coefficients[i - 1] =
            real_if(used, best_coordinate(fit, ideal, coefficients, i, order), real_of(0));
        const real energy = ldl_get(fit, i, i);
        largest = real_max(real_abs(coefficients[i - 1]), largest);
        history += real_if(used, energy, real_of(0));
        error += real_if(used, real_of(0), energy * ideal[i - 1] * ideal[i - 1]);
    }
    struct order_facts facts;
    facts.order = chosen;
    facts.whole_bits = real_exponent(real_min(largest, real_of(0x1p16))) + 2;
    facts.best_precision = facts.whole_bits + balanced_shift(history, real_max(error, error_floor),
                                                             shape.samples, chosen);
    // At this precision, no coefficients of the order can reach magnitude_limit.
    const real safe = 32 - shape.bits - real_exponent(chosen);
    const real most = real_of(precision_limit(plan));
    facts.max_precision = plan->format.bits <= 16 ? real_min(safe, most) : most;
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
#define TAG_RANGE 0x1p16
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

// Shortlists the `count` cheapest orders. Each key's tag is its order.
PORTABLE void shortlist_orders(const struct plan *plan, struct subframe_shape shape,
                               struct column fit, const real *ideal, real error_floor, real *keys,
                               uint32_t count, const int order) {
    real history = real_of(0), error = ldl_get(fit, 0, 0);
    for (int i = 1; i <= order; i++)
        history += ldl_get(fit, i, i);
    const real per_order =
        bits_per_order(history, real_max(error, error_floor), shape.samples, shape.bits, order);
    shortlist_clear(keys, count);
    ROLLED
    for (int i = order; i > 0; i--) {
        const real bits =
            error_bits(real_max(error, error_floor), shape.samples) + (double)i * per_order;
        if (i <= (int)plan->max_order)
            shortlist_add(keys, count, shortlist_key(bits, real_of(i)));
        error += ldl_get(fit, i, i) * ideal[i - 1] * ideal[i - 1];
    }
}

PORTABLE real cheapest_order(const struct plan *plan, struct subframe_shape shape,
                             struct column fit, const real *ideal, const int order) {
    real key;
    shortlist_orders(plan, shape, fit, ideal, real_of(0), &key, 1, order);
    return take_digit(&key, TAG_RANGE);
}

// Prices the order `chosen` at each of the plan's precisions, and adds those to a shortlist.
PORTABLE void shortlist_precisions(const struct plan *plan, struct subframe_shape shape,
                                   struct column fit, const real *ideal, real chosen,
                                   real error_floor, real *keys, uint32_t count, const int order) {
    const struct order_facts facts =
        study_order(plan, shape, fit, ideal, chosen, error_floor, order);
    const double tried = plan->effort.precisions_tried;
    // The precisions are centred one bit below the best on average, because a lucky rounding saves
    // most where the steps are coarse.
    const real wanted = real_max(facts.best_precision + 0.5 * (tried - 1) - 1, real_of(tried + 1));
    real precision =
        plan->precision ? facts.max_precision : real_round(real_min(wanted, facts.max_precision));
    ROLLED
    for (uint32_t i = 0; i < plan->effort.precisions_tried; i++, precision -= 1) {
        const struct quantizer quantizer = quantizer_at(facts, precision);
        real whole[FLAC_MAX_LPC_ORDER];
        const real error = round_coefficients(fit, ideal, quantizer, whole, order);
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
    shortlist_orders(plan, shape, fit, ideal, error_floor, orders, plan->effort.orders_tried,
                     order);
    shortlist_clear(keys, count);
    ROLLED
    for (uint32_t i = 0; i < plan->effort.orders_tried; i++)
        shortlist_precisions(plan, shape, fit, ideal, take_digit(&orders[i], TAG_RANGE),
                             error_floor, keys, count, order);
}
