// Reads a frame's bits, most significant first. Past the frame's end it reads zeros and goes on
// counting, so that a cut need not be looked for at every field.
#pragma once

#include <string.h>
#ifdef __LZCNT__
#include <immintrin.h>
#endif

#include "base/portable.h"

enum { WINDOW_BYTES = 8, WINDOW_BITS = 57 }; // the bits that are left of a load at any position

struct bit_reader {
    const uint8_t *bytes;
    size_t size;       // in bytes
    uint64_t position; // in bits
};

// At least WINDOW_BITS for 0. With LZCNT, this is the one instruction.
static inline uint64_t leading_zeros(uint64_t word) {
#ifdef __LZCNT__
    return _lzcnt_u64(word);
#else
    return __builtin_clzll(word | 1);
#endif
}

static inline bool bits_overran(const struct bit_reader *reader) {
    return reader->position > 8 * (uint64_t)reader->size;
}

// The caller knows that WINDOW_BYTES remain.
static inline uint64_t bits_window_at(const uint8_t *bytes, uint64_t position) {
    uint64_t word;
    memcpy(&word, bytes + position / 8, sizeof word);
    return __builtin_bswap64(word) << position % 8;
}

static inline uint64_t bits_window(const struct bit_reader *reader) {
    const uint64_t first = reader->position / 8;
    if (__builtin_expect(first + WINDOW_BYTES <= reader->size, true))
        return bits_window_at(reader->bytes, reader->position);
    uint64_t word = 0;
    for (uint64_t byte = first; byte < reader->size; byte++)
        word |= (uint64_t)reader->bytes[byte] << (56 - 8 * (byte - first));
    return word << reader->position % 8;
}

// From 0 to 32 bits.
static inline uint32_t bits_take(struct bit_reader *reader, uint32_t count) {
    const uint64_t window = bits_window(reader);
    reader->position += count;
    return (uint32_t)(window >> 1 >> (63 - count));
}

// From 1 to WINDOW_BITS bits.
static inline int64_t bits_take_signed(struct bit_reader *reader, uint32_t count) {
    const int64_t window = (int64_t)bits_window(reader);
    reader->position += count;
    return window >> (64 - count);
}

// Counts the zeros before the next one, or overruns.
static inline uint64_t bits_take_unary(struct bit_reader *reader) {
    const uint64_t start = reader->position;
    uint64_t window;
    while (!(window = bits_window(reader)) && !bits_overran(reader))
        reader->position += WINDOW_BITS;
    reader->position += leading_zeros(window) + 1;
    return reader->position - start - 1;
}
