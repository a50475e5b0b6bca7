// What the kernels that read or write callers' clips in device memory are given.
#pragma once

#include "format/limits.h"

struct clip_layout {
    struct audio_format format;
    uint32_t value_bytes; // of the caller's type
    uint32_t is_float, is_planar;
    uint32_t is_mixed;     // the array is to get one channel, the mean of the format's
    uint32_t may_clip;     // floats beyond full scale
    uint32_t is_canonical; // the caller's bytes need no conversion
};

// The bytes from one sample to the next, within a plane if there are planes.
static inline size_t clip_sample_step(const struct clip_layout *layout) {
    return (size_t)layout->value_bytes *
           (layout->is_planar || layout->is_mixed ? 1 : layout->format.channels);
}

static inline uint32_t clip_plane_count(const struct clip_layout *layout) {
    return layout->is_planar ? layout->format.channels : 1;
}

struct clip_source {
    const uint8_t *pcm;
    uint64_t samples, plane_stride;
};

struct device_clip {
    struct clip_source source;
    uint32_t md5[4]; // the kernel fills this in
};

enum {
    HASH_THREADS = 32, // few, so that a small batch spreads over the multiprocessors
    IMPORT_THREADS = 256,
    IMPORTED_PER_GROUP = 2048,
    MAX_IMPORTED_SEGMENTS = 64,
    EXPORT_THREADS = 256,
    EXPORTED_PER_GROUP = 2048,
    MAX_EXPORTED_SEGMENTS = 64, // in one launch
};

struct hash_arguments {
    struct clip_layout layout;
    uint32_t clip_count;
    struct device_clip *clips;
};

struct imported_segment {
    struct clip_source source; // from the segment's first sample
    uint8_t *pcm;              // where it goes
    uint32_t end_group;        // its thread groups start where those of the segment before it end
};

struct import_arguments {
    struct clip_layout layout;
    uint32_t *flag; // set if any value is wrong
    struct imported_segment segments[MAX_IMPORTED_SEGMENTS];
};

struct exported_segment {
    const uint8_t *pcm;
    uint8_t *array; // where its first sample goes
    uint64_t plane_stride;
    uint32_t samples;
    uint32_t end_group; // as an imported segment's
};

struct export_arguments {
    struct clip_layout layout;
    struct exported_segment segments[MAX_EXPORTED_SEGMENTS];
};
