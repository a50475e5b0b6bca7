// What the format chunk of a WAV, an AIFF or a CAF says about the samples.
#pragma once

#include "container/chunks.h"
#include "container/report.h"
#include "pcm/values.h"

struct description {
    uint32_t sample_rate, channels;
    struct value_layout layout;
    bool may_be_low_justified; // the header does not say which of a value's bytes are unused
    bool has_mask;
    uint32_t channel_mask;
    bool is_alac;
    uint64_t stated_samples; // of AIFF and ALAC
};

// No format chunk has anything that matters past this.
enum { DESCRIPTION_BYTES = 40 };
enum { WAVE_FORMAT_PCM = 1, WAVE_FORMAT_EXTENSIBLE = 0xFFFE };

bool describe_wave(struct description *description, const struct dialect *dialect, struct view body,
                   struct report *report, struct failure *failure);
bool describe_aiff(struct description *description, const struct dialect *dialect, struct view body,
                   struct report *report, struct failure *failure);
bool describe_caf(struct description *description, struct view body, struct report *report,
                  struct failure *failure);
