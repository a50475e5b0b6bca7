// The limits of FLAC and of its streamable subset (RFC 9639).
#pragma once

#include <stdint.h>

#include "base/failure.h"

enum {
    FLAC_MAX_CHANNELS = 8,
    FLAC_MIN_BITS = 4,
    FLAC_MAX_BITS = 32,
    FLAC_MAX_SAMPLE_RATE = (1 << 20) - 1,
    FLAC_MIN_BLOCK = 16,
    FLAC_MAX_BLOCK = 65535,
    FLAC_MAX_FIXED_ORDER = 4,
    FLAC_MAX_LPC_ORDER = 32,
    FLAC_MAX_PRECISION = 15,
    FLAC_MAX_SHIFT = 15,
    FLAC_MAX_PARTITION_ORDER = 15,

    SUBSET_MAX_BLOCK = 16384,
    SUBSET_MAX_PARTITION_ORDER = 8,
    // The two tighter limits below hold up to this sample rate.
    SUBSET_LOW_RATE = 48000,
    SUBSET_LOW_RATE_MAX_BLOCK = 4608,
    SUBSET_LOW_RATE_MAX_ORDER = 12,
};

#define FLAC_MAX_SAMPLES ((UINT64_C(1) << 36) - 1)

// Past the readers, PCM is always "canonical": the bytes that FLAC's MD5 is taken over. They are
// interleaved, signed, little-endian and right-justified in as few whole bytes as hold the depth.
struct audio_format {
    uint32_t sample_rate;
    uint32_t channels;
    uint32_t bits;
};

// Canonical bytes for one channel's value, and for one sample of all channels.
#define VALUE_BYTES(format) (((format).bits + 7) / 8)
#define SAMPLE_BYTES(format) ((size_t)VALUE_BYTES(format) * (format).channels)

static inline bool same_format(struct audio_format a, struct audio_format b) {
    return a.sample_rate == b.sample_rate && a.channels == b.channels && a.bits == b.bits;
}

// Refuses a format that FLAC cannot hold.
bool format_check(struct audio_format format, struct failure *failure);
