// What the format chunk of a WAV or an AIFF says about the samples.
#pragma once

#include "input/chunks.h"
#include "input/layout.h"
#include "input/report.h"

struct description {
    uint32_t sample_rate, channels;
    struct stored_layout layout;
    bool may_be_low_justified; // the header does not say which of a value's bytes are unused
    bool has_mask;
    uint32_t channel_mask;
    uint64_t stated_samples; // AIFF only
};

// No format chunk has anything that matters past this.
enum { DESCRIPTION_BYTES = 40 };
enum { WAVE_FORMAT_PCM = 1, WAVE_FORMAT_EXTENSIBLE = 0xFFFE };

bool describe_wave(struct description *description, const struct dialect *dialect, struct view body,
                   struct report *report, struct failure *failure);
bool describe_aiff(struct description *description, const struct dialect *dialect, struct view body,
                   struct report *report, struct failure *failure);

// A CHAN chunk is a header, then perhaps an entry for each speaker.
enum {
    SPEAKERS_HEADER_BYTES = 12,
    SPEAKER_BYTES = 20,
    MAX_SPEAKERS_BYTES = SPEAKERS_HEADER_BYTES + FLAC_MAX_CHANNELS * SPEAKER_BYTES,
};

// Reads Apple's CHAN chunk. False if a channel mask cannot express the layout.
bool describe_speakers(struct description *description, struct view body);
