// Reads one value of a caller's clip, in any sample type and layout.
#pragma once

#include "pcm/device_clip.h"
#include "pcm/sample.h"

// False for a value that does not fit.
PORTABLE bool read_clip_value(const clip_layout &layout, const clip_source &clip, uint64_t sample,
                              uint32_t channel, int32_t *value) {
    const uint64_t index = layout.is_planar ? channel * clip.plane_stride + sample
                                            : sample * layout.format.channels + channel;
    if (layout.is_float) {
        const int32_t pattern = ((const int32_t *)clip.pcm)[index];
        *value = sample_from_float(pattern, layout.format.bits);
        return float_fits(pattern, layout.may_clip);
    }
    *value = load_value(clip.pcm + index * layout.value_bytes, layout.value_bytes);
    return sample_fits(*value, layout.format.bits);
}
