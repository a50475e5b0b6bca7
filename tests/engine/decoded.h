// What the tests of decoding share: streams to decode, and what each call should make of them.
#pragma once

#include "support.h"

struct recording {
    struct audio audio;
    struct output flac; // allocated to the byte, so that a sanitizer sees any overrun
};

struct recording record(enum signal_kind kind, struct audio_format format, size_t samples,
                        int level);
void recording_free(struct recording recording);

// These change STREAMINFO.
void claim_samples(struct output flac, uint64_t samples);
void spoil_md5(struct output flac);

size_t type_bytes(flacuda_sample_type type);

// Writes what decoding this range should, with `plane_stride` values between any planes.
void expect_samples(const struct audio *audio, const flacuda_format *format, bool mono,
                    uint64_t start, size_t samples, size_t plane_stride, uint8_t *pcm);
