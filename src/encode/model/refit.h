// A refit moves a fit from least squares towards the least Rice bits, by a Newton step: the slope
// of the true cost comes from the samples, and the fit's own factor serves as its curvature.
#pragma once

#include "encode/model/fit.h"

// A residual's pull is its sign, eased through zero, over the scale of its partition's Rice code.
// Pulls are integers of at most 2^14, so sums of pull * sample are exact in 64 bits, in any order.
enum { PULL_EASE_BITS = 3, PULL_RANGE_BITS = 11 };

PORTABLE int32_t residual_pull(uint32_t folded, uint32_t parameter, uint32_t least_parameter) {
    // The full pull starts at half of the code's step.
    const uint32_t magnitude = LESSER((folded + 1) >> 1, 1u << 26);
    const uint32_t eased = ((magnitude << (PULL_EASE_BITS + 2) >> parameter) + 1) >> 1;
    const int32_t pull = (int32_t)(LESSER(eased, 1u << PULL_EASE_BITS) *
                                   (1u << PULL_RANGE_BITS >> (parameter - least_parameter)));
    return folded & 1 ? -pull : pull;
}

PORTABLE uint32_t least_rice_parameter(const struct rice_coding *rice) {
    uint32_t least = RICE_WIDE_MAX;
    for (uint32_t i = 0; i < 1u << rice->partition_order; i++)
        least = LESSER(least, rice->parameters[i]);
    return least;
}

// Turns the sum of pull * sample at one lag into the nats saved by raising its coefficient by one:
// a residual of r costs 2|r| / 2^parameter bits.
PORTABLE double slope_from_pulls(int64_t sum, uint32_t least_parameter) {
    return (double)sum * (2 * 0.6931471805599453 / (1 << (PULL_EASE_BITS + PULL_RANGE_BITS))) /
           (double)(1u << least_parameter);
}

// Only a predicted subframe has a slope.
PORTABLE bool is_refitted(const struct subframe *subframe) {
    return subframe->open && subframe->kind == SUBFRAME_PREDICTED;
}

// Aims each lane's fit one step on from its best predictor. Row i of `slopes` is for lag i + 1.
PORTABLE void refit(struct subframe *subframes, struct column fit, struct column slopes,
                    uint32_t round, const int order) {
    real aim[FLAC_MAX_LPC_ORDER] = {0}, slope[FLAC_MAX_LPC_ORDER];
    bool any_open = false;
    for (int lane = 0; lane < LANES; lane++) {
        struct subframe *subframe = &subframes[lane];
        subframe->open = is_refitted(subframe);
        if (!subframe->open)
            continue;
        any_open = true;
        const double unit = 1.0 / (1 << subframe->predictor.shift);
        for (int i = 0; i < order; i++)
            LANE(aim[i], lane) = subframe->predictor.coefficients[i] * unit;
    }
    if (!any_open)
        return;
    to_factor_basis(aim, fit, order);

    // The curvature is only roughly right, so later rounds try a shorter and a longer stride.
    const double stride = round == 0 ? 1 : round == 1 ? 0.6 : round == 2 ? 1.5 : 0.3;
    const real step = stride * factor_get(fit, 0, 0) / shape_of(subframes).samples;
    for (int i = 1; i <= order; i++) {
        slope[i - 1] = column_get(slopes, i - 1);
        for (int k = 1; k < i; k++)
            slope[i - 1] -= factor_get(fit, i, k) * slope[k - 1];
        const real energy = factor_get(fit, i, i);
        const real move = step * slope[i - 1] / real_max(energy, real_of(1e-9));
        column_set(fit, FIT_FACTOR + AT(i, 0), aim[i - 1] + real_if(energy > 0, move, real_of(0)));
    }
}
