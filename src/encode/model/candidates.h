// Chooses a subframe's candidates: the few predictors that are worth measuring on its samples.
#pragma once

#include "encode/model/quantizer.h"
#include "encode/model/rounds.h"

PORTABLE bool same_predictor(const struct predictor *a, const struct predictor *b) {
    bool same = a->order == b->order && a->precision == b->precision && a->shift == b->shift;
    ROLLED
    for (int i = 0; same && i < a->order; i++)
        same = a->coefficients[i] == b->coefficients[i];
    return same;
}

// Adds the predictor that was just built, after the last candidate, to the list. It is left out if
// it repeats a candidate or the best so far, or if the block is too short for its order.
PORTABLE void keep_candidate(const struct subframe *subframe, struct candidates *candidates) {
    const struct predictor *fresh = &candidates->lpc[candidates->count];
    bool known = subframe->form == FORM_PREDICTED && same_predictor(fresh, &subframe->predictor);
    ROLLED
    for (uint32_t i = 0; i < candidates->count; i++)
        known = known || same_predictor(fresh, &candidates->lpc[i]);
    candidates->count += !known && fresh->order < subframe->samples;
}

// Makes whole coefficients a candidate in each wanted lane.
PORTABLE void offer_lpc(const struct plan *plan, const struct subframe *subframes,
                        struct candidates *candidates, real_mask wanted, const real *whole,
                        struct quantizer quantizer, const int order) {
    for (int lane = 0; lane < LANES; lane++) {
        if (!subframes[lane].searching || !LANE(wanted, lane))
            continue;
        struct predictor *predictor = &candidates[lane].lpc[candidates[lane].count];
        // Coefficients that are all even predict the same at half their size.
        uint32_t low_bits = plan->precision ? 1 : 1u << (int32_t)LANE(quantizer.shift, lane);
        UNROLLED
        for (int i = 0; i < order; i++)
            low_bits |= (uint32_t)(int32_t)LANE(whole[i], lane);
        const uint32_t halvings = trailing_zeros(low_bits);
        int32_t magnitudes = 0, used = 1;
        UNROLLED
        for (int i = 0; i < FLAC_MAX_LPC_ORDER; i++) {
            const int32_t coefficient = i < order ? (int32_t)LANE(whole[i], lane) >> halvings : 0;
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
        predictor->shift = (uint16_t)((uint32_t)LANE(quantizer.shift, lane) - halvings);
        keep_candidate(&subframes[lane], &candidates[lane]);
    }
}

// Marks the cheapest fixed predictors as likely, if they come near `rival_bits`, the price of
// the best LPC one. They win where most residuals are zero, which a covariance cannot show, so the
// margins are wide: 1/8 bit a sample behind the rival, and 5/8 behind the best fixed one.
PORTABLE void propose_fixed(struct candidates *candidates, struct subframe_shape shape,
                            struct column fit, real rival_bits, const int order) {
    real base = ldl_get(fit, 0, 0), bits[FLAC_MAX_FIXED_ORDER + 1], least = real_of(1e18);
    for (int i = FLAC_MAX_FIXED_ORDER + 1; i <= order; i++)
        base += ldl_get(fit, i, i) * ldl_get(fit, i, 0) * ldl_get(fit, i, 0);
    UNROLLED
    for (int fixed = 0; fixed <= FLAC_MAX_FIXED_ORDER; fixed++) {
        real coefficients[FLAC_MAX_FIXED_ORDER], error = base;
        UNROLLED
        for (int i = 0; i < FLAC_MAX_FIXED_ORDER; i++)
            coefficients[i] = real_of(fixed_predictors[fixed].coefficients[i]);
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
    for (int lane = 0; lane < LANES; lane++) {
        uint32_t likely = 0;
        UNROLLED
        for (int fixed = 0; fixed <= FLAC_MAX_FIXED_ORDER; fixed++)
            likely |= (uint32_t)(LANE(bits[fixed], lane) <= LANE(limit, lane)) << fixed;
        candidates[lane].likely_fixed = likely;
    }
}

// Replaces `ideal`, the least-squares predictor, with the lattice's, of the cheapest order.
PORTABLE void lattice_predictor(const struct plan *plan, struct subframe_shape shape,
                                struct column fit, real *ideal, const int order) {
    const real chosen = cheapest_order(plan, shape, fit, ideal, order);
    real filter[FLAC_MAX_LPC_ORDER + 1];
    filter[0] = real_of(1);
    ROLLED
    for (int m = 1; m <= order; m++) {
        const real reflection = column_get(fit, FIT_REFLECTIONS(order) + m - 1);
        lattice_step_up(filter, m, real_if(chosen >= (double)m, reflection, real_of(0)));
    }
    UNROLLED
    for (int i = 0; i < order; i++)
        ideal[i] = -filter[i + 1];
    to_ldl_basis(ideal, fit, order);
}

enum candidate_source { FROM_COVARIANCE, FROM_FLOORED_COVARIANCE, FROM_LATTICE, SOURCE_COUNT };

// Fills the candidates of each lane's subframe, for a round that is no refit.
PORTABLE void propose(const struct plan *plan, const struct subframe *subframes,
                      struct candidates *candidates, struct column fit, const int order) {
    const struct subframe_shape shape = shape_of(subframes);
    for (int lane = 0; lane < LANES; lane++)
        candidates[lane].count = 0;
    real rival_bits = real_of(1e18);
    ROLLED
    for (int source = 0; source < SOURCE_COUNT; source++) {
        if (!(source == FROM_LATTICE ? plan->use_lattice : plan->use_covariance))
            continue;
        real ideal[FLAC_MAX_LPC_ORDER], keys[MAX_SHORTLISTED], error_floor = real_of(0);
        load_ideal(ideal, fit, order);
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

        const uint32_t shortlisted = source == FROM_COVARIANCE ? plan->effort.shortlisted : 1;
        shortlist_quantizers(plan, shape, fit, ideal, error_floor, keys, shortlisted, order);
        ROLLED
        for (uint32_t i = 0; i < shortlisted; i++) {
            const struct quantizer quantizer = quantizer_of_key(keys[i]);
            real whole[FLAC_MAX_LPC_ORDER];
            const real error = round_coefficients(fit, ideal, quantizer, whole, order);
            offer_lpc(plan, subframes, candidates, wanted, whole, quantizer, order);
            const real bits = error_bits(error, shape.samples) + quantizer.order * (shape.bits + 8);
            rival_bits = real_if(wanted, real_min(bits, rival_bits), rival_bits);
        }
    }
    propose_fixed(candidates, shape, fit, rival_bits, order);
}
