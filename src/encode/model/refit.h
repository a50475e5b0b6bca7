// A refit moves a predictor from least squares towards the fewest Rice bits, by one Newton step.
// The gradient comes from the samples, and the fit's LDL decomposition stands in for the Hessian.
//
// A Rice code's length grows with |residual|, whose derivative jumps at zero. So the gradient is
// that of the Huber loss, which is quadratic near zero and follows |residual| beyond.
#pragma once

#include "encode/model/reduction.h"

// A derivative is a ramp times a scale, both integers, so sums of derivative * sample are exact in
// 64 bits, in any order. The ramp rises from zero in 2^HUBER_RAMP_BITS steps. The scale starts at
// 2^HUBER_SCALE_BITS, so that it can be halved for each Rice parameter above the subframe's least.
enum { HUBER_RAMP_BITS = 3, HUBER_SCALE_BITS = 11 };

// The ramp is zero at a residual of -1/4, since a Rice code favours negative ones, and reaches its
// full size 2^parameter / 2 from there.
PORTABLE int32_t huber_ramp(uint32_t folded, uint32_t parameter) {
    const uint32_t quarters = 2 * LESSER(folded, 1u << 27) + 1;
    const uint32_t steps = ((quarters << HUBER_RAMP_BITS >> parameter) + 1) >> 1;
    const int32_t ramp = (int32_t)LESSER(steps, 1u << HUBER_RAMP_BITS);
    return folded & 1 ? -ramp : ramp;
}

PORTABLE int32_t huber_scale(uint32_t parameter, uint32_t least_parameter) {
    return 1 << HUBER_SCALE_BITS >> (parameter - least_parameter);
}

PORTABLE uint32_t least_rice_parameter(const struct rice_coding *rice) {
    uint32_t least = RICE_WIDE_MAX;
    for (uint32_t i = 0; i < 1u << rice->partition_order; i++)
        least = LESSER(least, rice->parameters[i]);
    return least;
}

// Turns the sum of derivative * sample at one lag into the nats saved by raising its coefficient by
// one: a residual of r costs 2|r| / 2^parameter bits.
PORTABLE double gradient_from_sum(int64_t sum, uint32_t least_parameter) {
    return (double)sum * (2 * 0.6931471805599453 / (1 << (HUBER_RAMP_BITS + HUBER_SCALE_BITS))) /
           (double)(1u << least_parameter);
}

// The Hessian is only roughly right, so later rounds try shorter and longer steps.
PORTABLE_TABLE double strides[MAX_REFITS] = {1, 0.6, 1.5, 0.3, 1, 2.2, 0.7, 0.15, 1.2, 0.45};

// The squared error of a predictor in the basis of ldl_decompose.
PORTABLE real error_of(const real *predictor, struct column fit, const int order) {
    real error = ldl_get(fit, 0, 0);
    UNROLLED
    for (int i = 1; i <= order; i++) {
        const real miss = ldl_get(fit, i, 0) - predictor[i - 1];
        error += ldl_get(fit, i, i) * miss * miss;
    }
    return error;
}

// Takes a step from each lane's best predictor so far, and leaves the result in `ideal`. Row i of
// `gradients` is for lag i + 1. `round` counts the refits before this one.
PORTABLE void newton_step(const struct subframe *subframes, struct column fit,
                          struct column gradients, uint32_t round, real *ideal, const int order) {
    real gradient[FLAC_MAX_LPC_ORDER];
    UNROLLED
    for (int i = 0; i < order; i++) {
        double coefficients[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            const struct predictor *best = &subframes[lane].predictor;
            coefficients[lane] = best->coefficients[i] * (1.0 / (1 << best->shift));
        }
        ideal[i] = real_load(coefficients);
        gradient[i] = column_get(gradients, i);
    }
    to_reduced_basis(ideal, gradient, fit, order);
    to_ldl_basis(ideal, fit, order);

    // For pure tones, the first round's rounding can leave many times the least error. No one step
    // would mend that, so the first refit then starts again from least squares.
    const real error = error_of(ideal, fit, order);
    const real_mask starts_again = (error > 4 * ldl_get(fit, 0, 0)) & (real_of(round) == 0);
    const real step = strides[round] * error / shape_of(subframes).samples;
    UNROLLED
    for (int i = 1; i <= order; i++) {
        fit = column_afresh(fit, order);
        real slope = gradient[i - 1];
        UNROLLED
        for (int k = 1; k < i; k++)
            slope -= ldl_get(fit, i, k) * gradient[k - 1];
        gradient[i - 1] = slope;
        const real energy = ldl_get(fit, i, i);
        const real move =
            real_if(energy > 0, step * slope / real_max(energy, real_of(1e-9)), real_of(0));
        ideal[i - 1] = real_if(starts_again, ldl_get(fit, i, 0), ideal[i - 1] + move);
    }
}
