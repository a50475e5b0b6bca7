// Stores one value at a time in a caller's sample type, on the host and on the device. The rounding
// mode must be the default one.
#pragma once

#include <math.h>

#include "pcm/sample.h"

// The inverse of load_value.
PORTABLE void store_value(uint8_t *to, int32_t value, uint32_t width) {
    if (width == 2) {
        *(stored_int16 *)to = (int16_t)value;
    } else if (width == 4) {
        *(stored_int32 *)to = value;
    } else {
        for (uint32_t i = 0; i < width; i++)
            to[i] = (uint8_t)(value >> 8 * i);
    }
}

// The inverse of sample_from_float or sample_from_double, as `width` says.
PORTABLE void store_real(uint8_t *to, int32_t value, uint32_t bits, uint32_t width) {
    const float step = 1.0f / (float)(1u << (bits - 1));
    if (width == sizeof(float))
        *(stored_float *)to = (float)value * step;
    else
        *(stored_double *)to = (double)value * step;
}

// Stores the mean of one sample's channels, from their sum, as store_real or store_value would.
PORTABLE void store_mean(uint8_t *to, int64_t sum, uint32_t channels, uint32_t bits, bool is_real,
                         uint32_t width) {
    const double mean = (double)sum / channels, step = 1.0 / (1u << (bits - 1));
    if (!is_real)
        store_value(to, (int32_t)rint(mean), width);
    else if (width == sizeof(float))
        *(stored_float *)to = (float)(mean * step);
    else
        *(stored_double *)to = mean * step;
}
