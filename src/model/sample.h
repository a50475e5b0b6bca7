// How stored values become samples of a given depth, on the host and on the device.
#pragma once

#include "base/portable.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "PCM is loaded in the host's order");

// A signed, little-endian value of one to four bytes. One of two or four is aligned to its width.
PORTABLE int32_t load_value(const uint8_t *bytes, uint32_t width) {
    switch (width) {
    case 1:
        return (int8_t)bytes[0];
    case 2:
        return *(const int16_t *)bytes;
    case 3:
        return (int8_t)bytes[2] * 65536 + (bytes[1] << 8 | bytes[0]);
    default:
        return *(const int32_t *)bytes;
    }
}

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
