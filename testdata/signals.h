// The audio of the tests. It uses no libm, so a seed gives the same samples on every machine.
#pragma once

#include <stddef.h>

#include "format/limits.h"

enum signal_kind {
    SIGNAL_MUSIC, // struck resonators over noise, with related channels
    SIGNAL_SILENCE,
    SIGNAL_DC,
    SIGNAL_NOISE,    // full scale
    SIGNAL_EXTREMES, // the least and greatest values in turn, opposed between channels
    SIGNAL_WASTED_BITS,
    SIGNAL_IDENTICAL_CHANNELS,
    SIGNAL_INVERTED_CHANNELS,
    SIGNAL_TONE,
    SIGNAL_SWEEP,
    SIGNAL_SQUARE,
    SIGNAL_CLICKS, // in silence
    SIGNAL_NEAR_SILENCE,
    SIGNAL_CLIPPED,
    SIGNAL_UPSAMPLED,
    SIGNAL_COLLAGE, // short pieces of all the others
    SIGNAL_KIND_COUNT
};

const char *signal_name(enum signal_kind kind);

// Each returns memory for the caller to free: interleaved values, or canonical PCM.
int32_t *signal_values(enum signal_kind kind, struct audio_format format, size_t samples,
                       uint64_t seed);
uint8_t *signal_pcm(enum signal_kind kind, struct audio_format format, size_t samples,
                    uint64_t seed);

// Seeded dice: any bits, and a number from `least` to `most` inclusive.
uint64_t dice_bits(uint64_t *state);
uint32_t dice_between(uint64_t *state, uint32_t least, uint32_t most);
