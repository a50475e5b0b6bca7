// Turns the values that files store into canonical PCM.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum pcm_coding { PCM_SIGNED, PCM_UNSIGNED, PCM_MU_LAW, PCM_A_LAW };

struct stored_layout {
    enum pcm_coding coding;
    uint32_t width;    // bytes that a stored value takes
    uint32_t bits;     // the depth of the canonical value
    uint32_t headroom; // copies of the sign bit above those bits; the rest, below them, are zero
    bool big_endian;
};

static inline struct stored_layout layout_companded(enum pcm_coding coding) {
    return (struct stored_layout){.coding = coding, .width = 1, .bits = 16};
}

static inline struct stored_layout layout_of_width(enum pcm_coding coding, uint32_t width,
                                                   bool big_endian) {
    return (struct stored_layout){
        .coding = coding, .width = width, .bits = 8 * width, .big_endian = big_endian};
}

bool layout_is_canonical(const struct stored_layout *layout);

// Converts `count` values. Returns false if one of them used a bit outside the depth.
bool layout_convert(const struct stored_layout *layout, const uint8_t *stored, size_t count,
                    uint8_t *pcm);

// Interleaves samples that a decoder gave as one array for each channel. Returns false if one of
// them does not fit the depth.
bool interleave_planes(const int32_t *const *planes, uint32_t channels, uint32_t bits,
                       size_t samples, uint8_t *pcm);
