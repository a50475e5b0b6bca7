// What the kernels that read callers' clips in device memory are given.
#pragma once

#include "format/limits.h"

struct clip_layout {
    struct audio_format format;
    uint32_t value_bytes; // of the caller's type
    uint32_t is_float, is_planar;
    uint32_t may_clip;     // floats beyond full scale
    uint32_t is_canonical; // the caller's bytes need no conversion
};

#define NO_MISFIT UINT64_MAX

struct clip_source {
    const uint8_t *pcm;
    uint64_t samples, plane_stride;
};

struct device_clip {
    struct clip_source source;

    // The kernels fill these in.
    unsigned long long first_misfit; // the first sample with an invalid value; starts as NO_MISFIT
    uint32_t md5[4];
};

enum {
    HASH_THREADS = 32, // few, so that a small batch spreads over the multiprocessors
    IMPORT_THREADS = 256,
    IMPORT_BLOCK_SAMPLES = 2048,
    MAX_IMPORT_PIECES = 64,
};

struct hash_arguments {
    struct clip_layout layout;
    uint32_t clip_count;
    struct device_clip *clips;
};

// The part of a clip that is one segment of a job.
struct import_piece {
    uint64_t position;
    uint32_t clip, samples;
    uint32_t pcm_offset;
    uint32_t end_block; // its thread blocks start where those of the piece before it end
};

struct import_arguments {
    struct clip_layout layout;
    struct device_clip *clips;
    uint8_t *pcm;
    struct import_piece pieces[MAX_IMPORT_PIECES];
};
