// Turns a frame's subframes into canonical PCM. These loops are left to the compiler to vectorize.
#pragma once

#include <string.h>

#include "base/bytes.h"
#include "decode/cpu/batch.h"
#include "pcm/sample.h"

static inline void restore_wasted_bits(const struct channel *channel) {
    uint32_t *values = (uint32_t *)channel->values;
    const uint32_t wasted = channel->wasted, count = wasted && !channel->wide ? channel->count : 0;
    for (uint32_t i = 0; i < count; i++)
        values[i] <<= wasted;
}

// Up to 31 bits, a sum that wraps around still does not fit. Returns whether all samples fit.
PORTABLE bool unmix_as(uint32_t *restrict first, uint32_t *restrict second, uint32_t count,
                       uint32_t bits, enum stereo_mode mode) {
    const uint32_t half = 1u << (bits - 1);
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t side = mode == STEREO_SIDE_RIGHT ? first[i] : second[i];
        const uint32_t right = mode == STEREO_SIDE_RIGHT  ? second[i]
                               : mode == STEREO_LEFT_SIDE ? first[i] - side
                                                          : first[i] - ((int32_t)side >> 1);
        first[i] = right + side;
        second[i] = right;
        used |= (right + side + half) | (right + half);
    }
    return used >> bits == 0;
}

static inline bool unmix_wide(const struct channel *channels, enum stereo_mode mode) {
    const struct channel *side = &channels[mode != STEREO_SIDE_RIGHT];
    const int32_t *other = channels[mode == STEREO_SIDE_RIGHT].values;
    bool fits = true;
    for (uint32_t i = 0; i < side->count; i++) {
        const int64_t difference = side->wide[i] * (INT64_C(1) << side->wasted);
        const int64_t right = other[i] - (mode == STEREO_SIDE_RIGHT  ? 0
                                          : mode == STEREO_LEFT_SIDE ? difference
                                                                     : difference >> 1);
        const int64_t left = right + difference;
        channels[0].values[i] = (int32_t)left;
        channels[1].values[i] = (int32_t)right;
        fits &= left == (int32_t)left && right == (int32_t)right;
    }
    return fits;
}

static inline bool unmix(const struct channel *channels, uint32_t bits, enum stereo_mode mode) {
    if (bits == FLAC_MAX_BITS)
        return unmix_wide(channels, mode);
    uint32_t *first = (uint32_t *)channels[0].values, *second = (uint32_t *)channels[1].values;
    const uint32_t count = channels->count;
    return mode == STEREO_LEFT_SIDE    ? unmix_as(first, second, count, bits, STEREO_LEFT_SIDE)
           : mode == STEREO_SIDE_RIGHT ? unmix_as(first, second, count, bits, STEREO_SIDE_RIGHT)
                                       : unmix_as(first, second, count, bits, STEREO_MID_SIDE);
}

PORTABLE void store_value(uint8_t *bytes, int32_t value, size_t width) {
    if (width == 2)
        *(stored_int16 *)bytes = (int16_t)value;
    else if (width == 4)
        *(stored_int32 *)bytes = value;
    else
        store_le(bytes, (uint32_t)value, width);
}

PORTABLE void interleave(uint8_t *restrict pcm, const int32_t *const *planes, size_t count,
                         size_t channels, size_t width) {
    // Three bytes are quickest stored as four. The next value covers the spare one.
    const size_t roomy = width == 3 ? count - 1 : 0;
    for (size_t i = 0; i < roomy; i++)
        for (size_t c = 0; c < channels; c++)
            memcpy(pcm + (i * channels + c) * width, &planes[c][i], sizeof planes[c][i]);
    for (size_t i = roomy; i < count; i++)
        for (size_t c = 0; c < channels; c++)
            store_value(pcm + (i * channels + c) * width, planes[c][i], width);
}

static inline void write_pcm(const struct batch_frame *frame, struct audio_format format,
                             uint8_t *pcm) {
    const int32_t *planes[FLAC_MAX_CHANNELS];
    for (uint32_t c = 0; c < format.channels; c++)
        planes[c] = frame->channels[c].values + frame->coded->skipped;
    const uint32_t width = VALUE_BYTES(format), count = frame->coded->kept;
    if (format.channels == 1)
        WITH_CONSTANT_WIDTH(width, interleave, pcm, planes, count, 1);
    else if (format.channels == 2)
        WITH_CONSTANT_WIDTH(width, interleave, pcm, planes, count, 2);
    else
        WITH_CONSTANT_WIDTH(width, interleave, pcm, planes, count, format.channels);
}

// False if a sample does not fit the depth.
static inline bool output_frame(const struct batch_frame *frame, struct audio_format format,
                                uint8_t *pcm) {
    for (uint32_t c = 0; c < format.channels; c++) {
        if (frame->channels[c].overflows)
            return false;
        restore_wasted_bits(&frame->channels[c]);
    }
    if (frame->mode != STEREO_LEFT_RIGHT && !unmix(frame->channels, format.bits, frame->mode))
        return false;
    write_pcm(frame, format, pcm + frame->coded->pcm_offset);
    return true;
}
