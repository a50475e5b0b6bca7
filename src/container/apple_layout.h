// Core Audio's channel layouts, which AIFF and CAF files hold in a chunk: a tag that stands for a
// list of speakers, a bitmap, or the list itself.
#pragma once

#include "container/reader.h"

enum {
    APPLE_LAYOUT_HEADER_BYTES = 12,
    APPLE_SPEAKER_BYTES = 20,
    APPLE_LAYOUT_MAX_BYTES = APPLE_LAYOUT_HEADER_BYTES + FLAC_MAX_CHANNELS * APPLE_SPEAKER_BYTES,
};

// Refuses speakers that a channel mask cannot express. The input's format must be set.
bool apple_layout_read(struct input *input, struct view body, struct speakers *speakers,
                       struct failure *failure);

// Stores a layout of APPLE_LAYOUT_HEADER_BYTES for a channel mask, and returns its end.
uint8_t *apple_layout_store(uint8_t *out, uint32_t channels, uint32_t mask);
