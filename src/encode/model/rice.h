// The parameter and the cost of a Rice partition, from the sum of its residuals alone.
#pragma once

#include <string.h>

#include "encode/model/subframe.h"

// Shorter partitions cannot repay their parameter.
enum { MIN_PARTITION = 16 };

// The size of what cannot be coded: more than any verbatim subframe, yet so little that a block's
// partitions add up within 32 bits.
enum { HOPELESS_BITS = 1 << 22 };

PORTABLE uint32_t finest_partition_order(const struct plan *plan, uint32_t samples,
                                         uint32_t predictor_order) {
    const uint32_t shortest = GREATER((uint32_t)MIN_PARTITION, predictor_order + 1);
    uint32_t order = 0;
    while (order < plan->max_partition_order && samples % (2u << order) == 0 &&
           samples >> (order + 1) >= shortest)
        order++;
    return order;
}

// For audio of up to 16 bits, old decoders know only 4-bit Rice parameters.
PORTABLE int32_t max_rice_parameter(const struct plan *plan) {
    return plan->format.bits <= 16 ? RICE_NARROW_MAX : RICE_WIDE_MAX;
}

struct rice_choice {
    int32_t parameter, bits;
};

// `sum` is over `count` residuals, folded to unsigned; `per_count` is 1 / count. With parameter k,
// bell-shaped residuals of mean r * 2^k - 1/2 have a mean quotient of about r - 1/2 + 1/(16 r). The
// parameter is chosen so that 1 <= r < 2, where a straight line stands in for that curve. The
// estimate may fall short of the true size, but by less than a bit for each residual.
PORTABLE struct rice_choice rice_estimate(float sum, float count, float per_count,
                                          int32_t max_parameter) {
    const float spread = (sum + 0.5f * count) * (31.0f / 32), mean = spread * per_count;
    int32_t mean_bits;
    memcpy(&mean_bits, &mean, sizeof mean);
    const int32_t parameter = LESSER(GREATER((mean_bits >> 23) - 127, 0), max_parameter);
    const int32_t step_bits = (127 - parameter) << 23;
    float step; // 2^-parameter
    memcpy(&step, &step_bits, sizeof step);
    const float coded = spread * step + count * ((float)parameter + 19.0f / 32) + 0.5f;
    const float bits = parameter ? coded : sum + count;
    const struct rice_choice estimate = {parameter, (int32_t)LESSER(bits, (float)HOPELESS_BITS)};
    return estimate;
}

PORTABLE uint32_t rice_field_bits(bool any_past_narrow_max) {
    return RICE_NARROW_FIELD + any_past_narrow_max;
}

// Whether to count the bits of a candidate whose estimated size is `estimate`.
PORTABLE bool worth_counting(const struct plan *plan, const struct subframe *subframe,
                             uint32_t estimate) {
    return plan->effort.exact_sizes && estimate < subframe->size + subframe->samples / 2;
}

// A Rice code is rice_code in a field of rice_width bits: the field's leading zeros are the
// quotient in unary.
PORTABLE uint32_t rice_code(uint32_t folded, uint32_t parameter) {
    return 1u << parameter | (folded & ((1u << parameter) - 1));
}

PORTABLE uint32_t rice_width(uint32_t folded, uint32_t parameter) {
    return (folded >> parameter) + parameter + 1;
}
