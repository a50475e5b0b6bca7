// Turns values into canonical PCM, however a file, a decoder or a caller stores them, and back.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum pcm_coding {
    PCM_SIGNED,
    PCM_UNSIGNED,
    PCM_MU_LAW,
    PCM_A_LAW,
    // These two take 4 or 8 bytes in the host's order, and need the default rounding mode.
    PCM_FLOAT,         // from -1 to 1
    PCM_CLIPPED_FLOAT, // what lies beyond that range is clipped to it
};

struct value_layout {
    enum pcm_coding coding;
    uint32_t width;    // bytes that a stored value takes
    uint32_t bits;     // the depth of the canonical value
    uint32_t headroom; // copies of the sign bit above those bits; any bits below them are zero
    bool big_endian;
};

static inline struct value_layout layout_companded(enum pcm_coding coding) {
    return (struct value_layout){.coding = coding, .width = 1, .bits = 16};
}

// Integers that use all the bits of their bytes.
static inline struct value_layout layout_of_width(enum pcm_coding coding, uint32_t width,
                                                  bool big_endian) {
    return (struct value_layout){
        .coding = coding, .width = width, .bits = 8 * width, .big_endian = big_endian};
}

// Signed integers in the host's order, whose value lies in the low `bits` bits.
static inline struct value_layout layout_right_justified(uint32_t width, uint32_t bits) {
    return (struct value_layout){.width = width, .bits = bits, .headroom = 8 * width - bits};
}

// Whether the stored bytes need neither converting nor checking.
bool values_are_canonical(const struct value_layout *layout);

// Converts `count` values from each of `plane_count` arrays, and interleaves them. Returns false if
// a value does not fit the layout; `pcm` is then of no use.
bool values_interleave(const struct value_layout *layout, const uint8_t *const *planes,
                       size_t plane_count, size_t count, uint8_t *pcm);

// The same for values that are interleaved already.
static inline bool values_convert(const struct value_layout *layout, const uint8_t *stored,
                                  size_t count, uint8_t *pcm) {
    return values_interleave(layout, &stored, 1, count, pcm);
}

// Stores `count` canonical values in a layout of integers.
void values_store(const struct value_layout *layout, const uint8_t *pcm, size_t count,
                  uint8_t *stored);
