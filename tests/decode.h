// Decodes a whole FLAC file with libFLAC, independently of the library's own verifier.
#pragma once

#include <stddef.h>

#include "format/limits.h"

struct decoded {
    struct audio_format format;
    size_t samples;
    int32_t *values; // interleaved; the caller frees it

    // The extremes among the frames, to hold a stream to the subset.
    uint32_t frames, largest_block, highest_lpc_order, highest_partition_order;
};

// Aborts the test on any decoding error, and on a wrong MD5 or length in STREAMINFO.
struct decoded decode_flac(const uint8_t *flac, size_t bytes);
