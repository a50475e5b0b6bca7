// Reads or writes one value of a caller's clip, in any sample type and layout.
#pragma once

#include "pcm/device_clip.h"
#include "pcm/store.h"

PORTABLE uint64_t clip_value_index(const clip_layout &layout, uint64_t plane_stride,
                                   uint64_t sample, uint32_t channel) {
    return layout.is_planar ? channel * plane_stride + sample
                            : sample * layout.format.channels + channel;
}

// False for a value that does not fit.
PORTABLE bool read_clip_value(const clip_layout &layout, const clip_source &clip, uint64_t sample,
                              uint32_t channel, int32_t *value) {
    const uint64_t index = clip_value_index(layout, clip.plane_stride, sample, channel);
    if (layout.value_bytes == sizeof(double)) {
        const int64_t pattern = ((const int64_t *)clip.pcm)[index];
        *value = sample_from_double(pattern, layout.format.bits);
        return double_fits(pattern, layout.may_clip);
    }
    if (layout.is_float) {
        const int32_t pattern = ((const int32_t *)clip.pcm)[index];
        *value = sample_from_float(pattern, layout.format.bits);
        return float_fits(pattern, layout.may_clip);
    }
    *value = load_value(clip.pcm + index * layout.value_bytes, layout.value_bytes);
    return sample_fits(*value, layout.format.bits);
}

PORTABLE void write_clip_value(const clip_layout &layout, uint8_t *array, uint64_t index,
                               int32_t value) {
    if (layout.is_float)
        store_real(array + index * layout.value_bytes, value, layout.format.bits,
                   layout.value_bytes);
    else
        store_value(array + index * layout.value_bytes, value, layout.value_bytes);
}
