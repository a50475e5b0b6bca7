// Which speaker each channel is for. FLAC names speakers by a WAV's channel mask, and keeps the
// channels in the order of its bits.
#pragma once

#include <stddef.h>

#include "format/limits.h"

enum speaker {
    SPEAKER_FRONT_LEFT = 1 << 0,
    SPEAKER_FRONT_RIGHT = 1 << 1,
    SPEAKER_FRONT_CENTRE = 1 << 2,
    SPEAKER_LOW_FREQUENCY = 1 << 3,
    SPEAKER_BACK_LEFT = 1 << 4,
    SPEAKER_BACK_RIGHT = 1 << 5,
    SPEAKER_LEFT_OF_CENTRE = 1 << 6,
    SPEAKER_RIGHT_OF_CENTRE = 1 << 7,
    SPEAKER_BACK_CENTRE = 1 << 8,
    SPEAKER_SIDE_LEFT = 1 << 9,
    SPEAKER_SIDE_RIGHT = 1 << 10,
    SPEAKER_TOP_CENTRE = 1 << 11,
    SPEAKER_TOP_FRONT_LEFT = 1 << 12,
    SPEAKER_TOP_FRONT_CENTRE = 1 << 13,
    SPEAKER_TOP_FRONT_RIGHT = 1 << 14,
    SPEAKER_TOP_BACK_LEFT = 1 << 15,
    SPEAKER_TOP_BACK_CENTRE = 1 << 16,
    SPEAKER_TOP_BACK_RIGHT = 1 << 17,
    ALL_SPEAKERS = (1 << 18) - 1,
};

struct speakers {
    uint32_t mask;                    // channels beyond the number of its bits have no speaker
    uint8_t order[FLAC_MAX_CHANNELS]; // the input's channel for each of FLAC's
};

// The channels as they come, in the layout that FLAC implies.
struct speakers speakers_implied(uint32_t channels);
// Whether a channel mask can be meant for so many channels.
bool speakers_mask_fits(uint32_t channels, uint32_t mask);
// The channels as they come, for the speakers of a mask that fits them.
struct speakers speakers_from_mask(uint32_t channels, uint32_t mask);
// Sorts channels into FLAC's order. `speakers` has a different bit for each channel, or 0 for none.
struct speakers speakers_from_list(uint32_t channels, const uint32_t *speakers);

bool speakers_are_reordered(const struct speakers *speakers);
// Puts canonical PCM into FLAC's order, in place.
void speakers_reorder(const struct speakers *speakers, struct audio_format format, uint8_t *pcm,
                      size_t samples);
