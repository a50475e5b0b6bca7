#include "pcm/speakers.h"

#include <string.h>

#include "base/portable.h"
#include "format/channel_mask.h"

// RF64 adds these two bits, for a stereo mix that follows the other channels.
enum { DOWNMIX_SPEAKERS = 0x60000000 };

struct speakers speakers_implied(uint32_t channels) {
    return (struct speakers){implied_channel_mask(channels), {0, 1, 2, 3, 4, 5, 6, 7}};
}

bool speakers_mask_fits(uint32_t channels, uint32_t mask) {
    // Channels with no speaker may follow the others, but one speaker for a stereo pair is a slip.
    const uint32_t count = (uint32_t)__builtin_popcount(mask);
    return count <= channels && !(count == 1 && channels == 2) &&
           !(mask & ~(uint32_t)(ALL_SPEAKERS | DOWNMIX_SPEAKERS));
}

// A mask of 0 says that the channels belong to no speakers. On mono and stereo it means only that
// the mask was not filled in.
struct speakers speakers_from_mask(uint32_t channels, uint32_t mask) {
    struct speakers speakers = speakers_implied(channels);
    if (mask || channels > 2)
        speakers.mask = mask;
    return speakers;
}

struct speakers speakers_from_list(uint32_t channels, const uint32_t *speakers) {
    uint32_t mask = 0;
    for (uint32_t i = 0; i < channels; i++)
        mask |= speakers[i];
    struct speakers sorted = speakers_from_mask(channels, mask);
    int spare = __builtin_popcount(mask);
    for (uint32_t i = 0; i < channels; i++)
        sorted.order[speakers[i] ? __builtin_popcount(mask & (speakers[i] - 1)) : spare++] =
            (uint8_t)i;
    return sorted;
}

bool speakers_are_reordered(const struct speakers *speakers) {
    for (size_t i = 1; i < FLAC_MAX_CHANNELS; i++)
        if (speakers->order[i] < speakers->order[i - 1])
            return true;
    return false;
}

// The width is a constant in each inlined copy.
PORTABLE void copy_channel(const uint8_t *restrict from, uint8_t *restrict to, size_t bytes,
                           size_t stride, size_t width) {
    for (size_t at = 0; at < bytes; at += stride)
        memcpy(to + at, from + at, width);
}

void speakers_reorder(const struct speakers *speakers, struct audio_format format, uint8_t *pcm,
                      size_t samples) {
    if (!speakers_are_reordered(speakers))
        return;
    enum { STEP_SAMPLES = 256 };
    uint8_t copy[STEP_SAMPLES * FLAC_MAX_CHANNELS * sizeof(int32_t)];
    const size_t width = VALUE_BYTES(format), stride = SAMPLE_BYTES(format);
    for (const uint8_t *end = pcm + samples * stride; pcm < end;) {
        const size_t bytes = LESSER((size_t)(end - pcm), STEP_SAMPLES * stride);
        memcpy(copy, pcm, bytes);
        for (size_t channel = 0; channel < format.channels; channel++)
            if (speakers->order[channel] != channel)
                WITH_CONSTANT_WIDTH(width, copy_channel, copy + speakers->order[channel] * width,
                                    pcm + channel * width, bytes, stride);
        pcm += bytes;
    }
}
