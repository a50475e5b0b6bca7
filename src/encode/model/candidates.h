// Chooses a subframe's candidates: the few predictors that are worth measuring on its samples.
#pragma once

#include "encode/model/quantizer.h"

PORTABLE bool same_predictor(const struct predictor *a, const struct predictor *b) {
    bool same = a->order == b->order && a->precision == b->precision && a->shift == b->shift;
    ROLLED
    for (int i = 0; same && i < a->order; i++)
        same = a->coefficients[i] == b->coefficients[i];
    return same;
}

// Adds the predictor that was just built, after the last candidate, to the list. It is left out if
// it repeats a candidate or the best so far, or if the block is too short for its order.
PORTABLE void keep_candidate(struct subframe *subframe) {
    const struct predictor *fresh = &subframe->candidates[subframe->candidate_count];
    bool known = subframe->form == FORM_PREDICTED && same_predictor(fresh, &subframe->predictor);
    ROLLED
    for (uint32_t i = 0; i < subframe->candidate_count; i++)
        known = known || same_predictor(fresh, &subframe->candidates[i]);
    subframe->candidate_count += !known && fresh->order < subframe->samples;
}

// Rounds `ideal` with the quantizer of `key`, and makes that a candidate in each wanted lane.
// Returns its squared error.
PORTABLE real offer_lpc(const struct plan *plan, struct subframe *subframes, real_mask wanted,
                        struct column fit, const real *ideal, real key, const int order) {
    const struct quantizer quantizer = quantizer_of_key(key);
    real whole[FLAC_MAX_LPC_ORDER];
    const real error = best_rounding(plan, fit, ideal, quantizer, whole, order);
    for (int lane = 0; lane < LANES; lane++) {
        struct subframe *subframe = &subframes[lane];
        if (!subframe->searching || !LANE(wanted, lane))
            continue;
        struct predictor *predictor = &subframe->candidates[subframe->candidate_count];
        int32_t magnitudes = 0, used = 1;
        UNROLLED
        for (int i = 0; i < FLAC_MAX_LPC_ORDER; i++) {
            const int32_t coefficient = i < order ? (int32_t)LANE(whole[i], lane) : 0;
            predictor->coefficients[i] = (int16_t)coefficient;
            magnitudes |= coefficient < 0 ? ~coefficient : coefficient;
            used = coefficient ? i + 1 : used;
        }
        // Store the fewest bits that hold the rounded coefficients, unless the precision is set.
        int32_t precision = plan->precision ? (int32_t)LANE(quantizer.precision, lane) : 2;
        while (magnitudes >> (precision - 1))
            precision++;
        predictor->order = (uint8_t)used;
        predictor->precision = (uint8_t)precision;
        predictor->shift = (uint16_t)LANE(quantizer.shift, lane);
        keep_candidate(subframe);
    }
    return error;
}

// FLAC's fixed predictor of order n extends the polynomial through the last n samples, so its
// coefficients are binomial coefficients with alternating signs.
PORTABLE int32_t fixed_coefficient(int order, int lag) {
    int32_t coefficient = -1;
    for (int i = 1; i <= lag; i++)
        coefficient = -coefficient * (order - i + 1) / i;
    return coefficient;
}

PORTABLE void offer_fixed(struct subframe *subframe, int order) {
    struct predictor *predictor = &subframe->candidates[subframe->candidate_count];
    memset(predictor, 0, sizeof *predictor);
    predictor->order = (uint8_t)order;
    for (int lag = 1; lag <= order; lag++)
        predictor->coefficients[lag - 1] = (int16_t)fixed_coefficient(order, lag);
    keep_candidate(subframe);
}

// Makes candidates of the cheapest fixed predictors, if they come near `rival_bits`, the price of
// the best LPC one. They win where most residuals are zero, which a covariance cannot show, so the
// margins are wide: 1/8 bit a sample behind the rival, and 5/8 behind the best fixed one.
PORTABLE void propose_fixed(const struct plan *plan, struct subframe *subframes,
                            struct subframe_shape shape, struct column fit, real rival_bits,
                            const int order) {
    real base = ldl_get(fit, 0, 0), bits[FLAC_MAX_FIXED_ORDER + 1], least = real_of(1e18);
    for (int i = FLAC_MAX_FIXED_ORDER + 1; i <= order; i++)
        base += ldl_get(fit, i, i) * ldl_get(fit, i, 0) * ldl_get(fit, i, 0);
    UNROLLED
    for (int fixed = 0; fixed <= FLAC_MAX_FIXED_ORDER; fixed++) {
        real coefficients[FLAC_MAX_FIXED_ORDER], error = base;
        UNROLLED
        for (int i = 0; i < FLAC_MAX_FIXED_ORDER; i++)
            coefficients[i] = real_of(fixed_coefficient(fixed, i + 1));
        to_ldl_basis(coefficients, fit, FLAC_MAX_FIXED_ORDER);
        UNROLLED
        for (int i = 1; i <= FLAC_MAX_FIXED_ORDER; i++) {
            const real miss = ldl_get(fit, i, 0) - coefficients[i - 1];
            error += ldl_get(fit, i, i) * miss * miss;
        }
        bits[fixed] = error_bits(error, shape.samples) + (double)fixed * shape.bits;
        least = real_min(bits[fixed], least);
    }
    const real limit = real_if(least < rival_bits + 0.125 * shape.samples,
                               least + 0.625 * shape.samples, real_of(-1e18));
    UNROLLED
    for (int fixed = 0; fixed <= FLAC_MAX_FIXED_ORDER; fixed++)
        for (int lane = 0; lane < LANES; lane++)
            if (subframes[lane].searching &&
                (plan->every_fixed_order || LANE(bits[fixed], lane) <= LANE(limit, lane)))
                offer_fixed(&subframes[lane], fixed);
}

// Replaces `ideal`, the least-squares predictor, with the lattice's, of the cheapest order.
PORTABLE void lattice_predictor(const struct plan *plan, struct subframe_shape shape,
                                struct column fit, real *ideal, const int order) {
    real orders[MAX_ORDERS_TRIED], filter[FLAC_MAX_LPC_ORDER + 1];
    shortlist_orders(plan, shape, fit, ideal, real_of(0), orders, order);
    const real chosen = take_digit(&orders[0], TAG_RANGE);
    filter[0] = real_of(1);
    ROLLED
    for (int m = 1; m <= order; m++) {
        const real reflection = column_get(fit, FIT_REFLECTIONS(order) + m - 1);
        lattice_step_up(filter, m, real_if(chosen >= (double)m, reflection, real_of(0)));
    }
    for (int i = 0; i < order; i++)
        ideal[i] = -filter[i + 1];
    to_ldl_basis(ideal, fit, order);
}

enum candidate_source { FROM_COVARIANCE, FROM_FLOORED_COVARIANCE, FROM_LATTICE, SOURCE_COUNT };

// Fills the candidates of each lane's subframe. A refit changes only the fit's coefficients, so
// after one the other sources would repeat themselves, and are skipped.
PORTABLE void propose(const struct plan *plan, struct subframe *subframes, struct column fit,
                      bool refitted, const int order) {
    const struct subframe_shape shape = shape_of(subframes);
    for (int lane = 0; lane < LANES; lane++)
        subframes[lane].candidate_count = 0;
    real rival_bits = real_of(1e18);
    ROLLED
    for (int source = 0; source < (refitted ? 1 : SOURCE_COUNT); source++) {
        if (!(source == FROM_LATTICE ? plan->use_lattice : plan->use_covariance))
            continue;
        real ideal[FLAC_MAX_LPC_ORDER], keys[MAX_SHORTLISTED], error_floor = real_of(0);
        UNROLLED
        for (int i = 0; i < order; i++)
            ideal[i] = ldl_get(fit, i + 1, 0);
        if (source == FROM_LATTICE)
            lattice_predictor(plan, shape, fit, ideal, order);
        // A residual takes at least a bit, so a near-perfect fit may spend coefficients on accuracy
        // that saves nothing. Such a fit is priced again with a floor under its error.
        if (source == FROM_FLOORED_COVARIANCE)
            error_floor = real_max(2e-14 * column_get(fit, FIT_ENERGY), shape.samples * (1.0 / 16));
        const real_mask wanted = source == FROM_FLOORED_COVARIANCE
                                     ? ldl_get(fit, 0, 0) < error_floor
                                     : shape.samples > 0;
        if (!any_lane(wanted))
            continue;

        const uint32_t shortlisted = source == FROM_COVARIANCE ? plan->shortlisted : 1;
        shortlist_quantizers(plan, shape, fit, ideal, error_floor, keys, shortlisted, order);
        ROLLED
        for (uint32_t i = 0; i < shortlisted; i++) {
            const real error = offer_lpc(plan, subframes, wanted, fit, ideal, keys[i], order);
            // An LPC prediction is rounded down to an integer, which adds to its error. A fixed one
            // is exact.
            const real bits = error_bits(error + 0.5 * column_get(fit, FIT_WEIGHT), shape.samples) +
                              quantizer_of_key(keys[i]).order * (shape.bits + 8);
            rival_bits = real_if(wanted, real_min(bits, rival_bits), rival_bits);
        }
    }
    if (!refitted)
        propose_fixed(plan, subframes, shape, fit, rival_bits, order);
}
