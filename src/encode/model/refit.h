// A refit moves a predictor from least squares towards the fewest Rice bits, by one Newton step.
// The gradient comes from the samples, and the fit's LDL decomposition stands in for the Hessian.
//
// A Rice code's length grows with |residual|, whose derivative jumps at zero. So the gradient is
// that of the Huber loss, which is quadratic near zero and follows |residual| beyond.
#pragma once

#include "encode/model/fit.h"

// Derivatives are integers of at most 2^14, so sums of derivative * sample are exact in 64 bits, in
// any order. They rise from zero in 2^HUBER_RAMP_BITS steps, and are scaled up by HUBER_SCALE_BITS
// so that they can be halved for each Rice parameter above the subframe's least.
enum { HUBER_RAMP_BITS = 3, HUBER_SCALE_BITS = 11 };

// The loss's derivative at one residual. It reaches its full size at 2^parameter / 2.
PORTABLE int32_t huber_derivative(uint32_t folded, uint32_t parameter, uint32_t least_parameter) {
    const uint32_t magnitude = LESSER((folded + 1) >> 1, 1u << 26);
    const uint32_t ramp = ((magnitude << (HUBER_RAMP_BITS + 2) >> parameter) + 1) >> 1;
    const int32_t derivative = (int32_t)(LESSER(ramp, 1u << HUBER_RAMP_BITS) *
                                         (1u << HUBER_SCALE_BITS >> (parameter - least_parameter)));
    return folded & 1 ? -derivative : derivative;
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

// Only a predicted subframe has a gradient.
PORTABLE bool is_refitted(const struct subframe *subframe) {
    return subframe->searching && subframe->form == FORM_PREDICTED;
}

// Replaces the coefficients in each lane's fit with those one step on from its best predictor so
// far. Row i of `gradients` is for lag i + 1. `round` counts the refits before this one.
PORTABLE void refit(struct subframe *subframes, struct column fit, struct column gradients,
                    uint32_t round, const int order) {
    real ideal[FLAC_MAX_LPC_ORDER] = {0}, gradient[FLAC_MAX_LPC_ORDER];
    bool any_searching = false;
    for (int lane = 0; lane < LANES; lane++) {
        struct subframe *subframe = &subframes[lane];
        subframe->searching = is_refitted(subframe);
        if (!subframe->searching)
            continue;
        any_searching = true;
        const double unit = 1.0 / (1 << subframe->predictor.shift);
        for (int i = 0; i < order; i++)
            LANE(ideal[i], lane) = subframe->predictor.coefficients[i] * unit;
    }
    if (!any_searching)
        return;
    to_ldl_basis(ideal, fit, order);

    // The Hessian is only roughly right, so later rounds try shorter and longer steps.
    const double stride = round == 0 ? 1 : round == 1 ? 0.6 : round == 2 ? 1.5 : 0.3;
    const real step = stride * ldl_get(fit, 0, 0) / shape_of(subframes).samples;
    for (int i = 1; i <= order; i++) {
        gradient[i - 1] = column_get(gradients, i - 1);
        for (int k = 1; k < i; k++)
            gradient[i - 1] -= ldl_get(fit, i, k) * gradient[k - 1];
        const real energy = ldl_get(fit, i, i);
        const real move = step * gradient[i - 1] / real_max(energy, real_of(1e-9));
        column_set(fit, FIT_LDL + AT(i, 0), ideal[i - 1] + real_if(energy > 0, move, real_of(0)));
    }
}
