// One step of the self-test: a recording is encoded and decoded, and both results are compared.
#pragma once

#include "flacuda.h"

struct recording {
    const char *name;
    flacuda_format format;
    size_t samples, pcm_bytes;
    uint8_t *pcm;
    // The bytes of the first sound round trip at each level, which all later ones must match.
    struct reference {
        uint8_t *flac;
        size_t bytes;
    } references[FLACUDA_MAX_LEVEL + 1];
};

struct recording generate_recording(const char *name, uint32_t sample_rate, uint32_t channels,
                                    uint32_t bits, size_t samples);
void free_recording(struct recording *recording);

struct timing {
    double encoding, decoding; // in seconds
};

// Takes `copies` of the recording in one batch. Returns NULL, or else what went wrong, which is
// valid until the next call into the library.
const char *round_trip(flacuda_context *context, struct recording *recording, int level,
                       size_t copies, struct timing *timing);
