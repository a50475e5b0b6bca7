// How a caller's values become samples of a given depth, on the host and on the device.
#pragma once

#include "base/portable.h"

PORTABLE bool sample_fits(int32_t value, uint32_t bits) {
    const uint32_t half = 1u << (bits - 1);
    return (uint32_t)value + half <= 2 * half - 1;
}

// Scales, clips, and rounds to the nearest integer with ties to even. `value` is not NaN, and the
// rounding mode is the default one.
PORTABLE int32_t sample_from_float(float value, uint32_t bits) {
    const double half = (double)(1u << (bits - 1));
    const double scaled = value * half;
    const double clipped = scaled < -half ? -half : scaled > half - 1 ? half - 1 : scaled;
    // A sum this large has no bits left for a fraction.
    const double rounder = 0x1.8p52;
    return (int32_t)(clipped + rounder - rounder);
}
