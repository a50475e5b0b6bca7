// Loads and checks one value at a time, on the host and on the device.
#pragma once

#include <string.h>

#include "base/portable.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "PCM is loaded in the host's order");

// A caller's values may lie at any address on the host. A GPU loads a word at once only where it is
// aligned, so kernels are given no other.
#ifdef __CUDACC__
#define STORED
#else
#define STORED __attribute__((aligned(1), may_alias))
#endif
typedef int16_t STORED stored_int16;
typedef int32_t STORED stored_int32;
typedef int64_t STORED stored_int64;
typedef float STORED stored_float;
typedef double STORED stored_double;

// A signed, little-endian value of one to four bytes.
PORTABLE int32_t load_value(const uint8_t *bytes, uint32_t width) {
    switch (width) {
    case 1:
        return (int8_t)bytes[0];
    case 2:
        return *(const stored_int16 *)bytes;
    case 3:
        return (int8_t)bytes[2] * 65536 + (bytes[1] << 8 | bytes[0]);
    default:
        return *(const stored_int32 *)bytes;
    }
}

PORTABLE bool sample_fits(int32_t value, uint32_t bits) {
    const uint32_t half = 1u << (bits - 1);
    return (uint32_t)value + half <= 2 * half - 1;
}

// A float is handled as its bit pattern, whose low 31 bits sort as its magnitude does, with NaN
// above infinity. Integer comparisons cannot trap, so compilers are free to vectorize them.
enum { FLOAT_MAGNITUDE = 0x7FFFFFFF, FLOAT_ONE = 0x3F800000, FLOAT_INFINITY = 0x7F800000 };

#define DOUBLE_ONE INT64_C(0x3FF0000000000000)
#define DOUBLE_INFINITY INT64_C(0x7FF0000000000000)

// NaN never fits, and a float beyond full scale only if it may be clipped.
PORTABLE bool float_fits(int32_t pattern, bool clip) {
    return (pattern & FLOAT_MAGNITUDE) <= (clip ? FLOAT_INFINITY : FLOAT_ONE);
}

PORTABLE bool double_fits(int64_t pattern, bool clip) {
    return (pattern & INT64_MAX) <= (clip ? DOUBLE_INFINITY : DOUBLE_ONE);
}

// Scales a value from -1 to 1, and rounds it to the nearest integer with ties to even. The rounding
// mode must be the default one, here and below.
PORTABLE int32_t sample_from_real(double value, bool is_positive, uint32_t bits) {
    // A sum this large has no bits left for a fraction, and its lowest ones hold the integer.
    const uint32_t half = 1u << (bits - 1);
    const double sum = value * half + 0x1.8p52;
    uint64_t sum_pattern;
    memcpy(&sum_pattern, &sum, sizeof sum);
    const uint32_t rounded = (uint32_t)sum_pattern;
    // Positive full scale is one more than the largest sample.
    return (int32_t)(rounded - ((rounded == half) & is_positive));
}

// These two clip first.
PORTABLE int32_t sample_from_float(int32_t pattern, uint32_t bits) {
    pattern = (pattern & ~FLOAT_MAGNITUDE) | LESSER(pattern & FLOAT_MAGNITUDE, FLOAT_ONE);
    float value;
    memcpy(&value, &pattern, sizeof value);
    return sample_from_real(value, pattern > 0, bits);
}

PORTABLE int32_t sample_from_double(int64_t pattern, uint32_t bits) {
    pattern = (pattern & INT64_MIN) | LESSER(pattern & INT64_MAX, DOUBLE_ONE);
    double value;
    memcpy(&value, &pattern, sizeof value);
    return sample_from_real(value, pattern > 0, bits);
}
