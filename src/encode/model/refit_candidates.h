// Chooses the candidates of a refit. The fit has been reduced by then, so they are rounded better
// than those of the first round.
#pragma once

#include "encode/model/candidates.h"
#include "encode/model/refit.h"

#define UNSTORABLE 0x1p30 // the price of coefficients that need too many bits

PORTABLE real rounding_tag(real order, real flipped, real shift) {
    return (order * 64 + flipped) * 16 + shift;
}

PORTABLE struct rounding rounding_of_key(real key) {
    struct rounding rounding;
    rounding.shift = take_digit(&key, 16);
    rounding.flipped = take_digit(&key, 64);
    rounding.order = take_digit(&key, 64);
    rounding.limit = real_of(0x1p30); // only the coefficients that come of it are limited
    return rounding;
}

// Rounds in the reduced basis. Returns the price of the coefficients, which it leaves in `whole`.
PORTABLE real round_reduced(const struct plan *plan, struct subframe_shape shape, struct column fit,
                            const real *ideal, real key, real *whole, struct quantizer *quantizer,
                            const int order) {
    const struct rounding rounding = rounding_of_key(key);
    const real error = round_coordinates(fit, ideal, rounding, whole, true, order);
    from_reduced_basis(whole, fit, order);

    real largest = real_of(1), total = real_of(0), used = real_of(1);
    UNROLLED
    for (int i = 0; i < order; i++) {
        largest = real_max(largest, real_abs(whole[i] + 0.5));
        total += real_abs(whole[i]);
        used = real_if(whole[i] != 0, real_of(i + 1), used);
    }
    const real needed = real_exponent(largest) + 2;
    quantizer->order = used;
    quantizer->precision = plan->precision ? real_of(plan->precision) : needed;
    quantizer->shift = rounding.shift;
    const real bits =
        error_bits(error, shape.samples) + used * order_bits(shape.bits, quantizer->precision);
    return real_if((needed <= (double)precision_limit(plan)) &
                       (total < magnitude_limit(plan, shape.bits)),
                   bits, real_of(UNSTORABLE));
}

// The tag of each lane's best predictor so far. A fixed one may be of too high an order.
PORTABLE real best_tag(const struct plan *plan, const struct subframe *subframes) {
    double order[LANES], shift[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        order[lane] = LESSER(GREATER(subframes[lane].predictor.order, 1u), plan->max_order);
        shift[lane] = subframes[lane].predictor.shift;
    }
    return rounding_tag(real_load(order), real_of(0), real_load(shift));
}

// The finest shift at which coefficients like each lane's best so far could be stored.
PORTABLE real storable_shift(const struct plan *plan, const struct subframe *subframes, real bits,
                             const int order) {
    double by_precision[LANES], magnitudes[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const struct predictor *best = &subframes[lane].predictor;
        int32_t total = 1;
        for (int i = 0; i < order; i++)
            total += GREATER(best->coefficients[i], -best->coefficients[i]);
        by_precision[lane] = (int)precision_limit(plan) - best->precision + best->shift;
        magnitudes[lane] = total * (1.0 / (1 << best->shift));
    }
    return real_min(real_exponent(magnitude_limit(plan, bits) / real_load(magnitudes)),
                    real_load(by_precision));
}

// The tag of the cheapest order, at the coarsest of the shifts to try. The finest is the balanced
// one, unless that is hopelessly fine to store.
PORTABLE real coarsest_tag(const struct plan *plan, const struct subframe *subframes,
                           struct subframe_shape shape, struct column fit, const real *ideal,
                           const int order) {
    const real chosen = cheapest_order(plan, shape, fit, ideal, order);
    real history = real_of(0);
    UNROLLED
    for (int i = 1; i <= order; i++)
        history += real_if(chosen >= (double)i, ldl_get(fit, i, i), real_of(0));
    const real balanced = balanced_shift(history, ldl_get(fit, 0, 0), shape.samples, chosen) + 0.5;
    const real storable = storable_shift(plan, subframes, shape.bits, order) + 1;
    const real finest = plan->precision ? storable : real_min(balanced, storable);
    const double others = plan->effort.shifts_tried - 1;
    return rounding_tag(chosen, real_of(0),
                        real_round(real_clamp(finest, others, FLAC_MAX_SHIFT)) - others);
}

// Fills the candidates of each lane's subframe. `round` counts the refits before this one. The
// early ones try several shifts. The last ones keep the best predictor's, and flip each coordinate.
PORTABLE void propose_refitted(const struct plan *plan, const struct subframe *subframes,
                               struct candidates *candidates, struct column fit,
                               struct column gradients, uint32_t round, const int order) {
    const struct effort *effort = &plan->effort;
    const struct subframe_shape shape = shape_of(subframes);
    real ideal[FLAC_MAX_LPC_ORDER], whole[FLAC_MAX_LPC_ORDER], keys[MAX_SHORTLISTED];
    newton_step(subframes, fit, gradients, round, ideal, order);

    struct quantizer quantizer;
    const bool flips = round + effort->flipping_refits >= effort->refits;
    real tag =
        flips ? best_tag(plan, subframes) : coarsest_tag(plan, subframes, shape, fit, ideal, order);
    const real step = rounding_tag(real_of(0), real_of(flips), real_of(!flips));
    shortlist_clear(keys, effort->refit_shortlisted);
    ROLLED
    for (uint32_t i = 0; i < (flips ? plan->max_order + 1 : effort->shifts_tried); i++) {
        const real bits = round_reduced(plan, shape, fit, ideal, tag, whole, &quantizer, order);
        shortlist_add(keys, effort->refit_shortlisted, shortlist_key(bits, tag));
        tag += step;
    }

    for (int lane = 0; lane < LANES; lane++)
        candidates[lane].count = 0;
    ROLLED
    for (uint32_t i = 0; i < effort->refit_shortlisted; i++) {
        const real bits = round_reduced(plan, shape, fit, ideal, keys[i], whole, &quantizer, order);
        offer_lpc(plan, subframes, candidates, (bits < UNSTORABLE) & (keys[i] < NO_KEY), whole,
                  quantizer, order);
    }
}
