// The tap that measures loudness by EBU R128, and the sample peak.
#pragma once

#include "format/limits.h"
#include "pcm/tap.h"

// The weighting filter is defined only above twice its corner of 1.7 kHz.
enum { LOUDNESS_MIN_SAMPLE_RATE = 4000 };

// All zero is silence.
struct loudness {
    struct tap tap;
    struct meter *meter; // until the tap has finished
    double *powers;      // of each tenth of a second
    size_t count;
    double peak; // 1 is full scale
};

// `speakers` is a channel mask. Free the loudness even after a failure.
bool loudness_init(struct loudness *loudness, struct audio_format format, uint32_t speakers,
                   struct failure *failure);
void loudness_free(struct loudness *loudness);

// In LUFS, of these recordings taken as one. It is minus infinity for silence.
double loudness_integrated(const struct loudness *recordings, size_t count);
