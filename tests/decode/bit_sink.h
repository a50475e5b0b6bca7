// A growing string of bits, most significant first.
#pragma once

#include <stdint.h>
#include <string.h>

#include "check.h"

struct bit_sink {
    uint8_t *bytes; // the caller frees it
    size_t bits, capacity;
};

static inline void put_zeros(struct bit_sink *sink, size_t count) {
    sink->bits += count;
    if (sink->bits / 8 < sink->capacity)
        return;
    const size_t capacity = sink->bits / 4 + 64;
    uint8_t *grown = realloc(sink->bytes, capacity);
    CHECK(grown);
    memset(grown + sink->capacity, 0, capacity - sink->capacity);
    sink->bytes = grown;
    sink->capacity = capacity;
}

// The low `count` bits of `value`, up to 56.
static inline void put_bits(struct bit_sink *sink, uint64_t value, uint32_t count) {
    put_zeros(sink, count);
    value = (value & ((UINT64_C(1) << count) - 1)) << (-sink->bits & 7);
    for (size_t byte = (sink->bits + 7) / 8; value; value >>= 8)
        sink->bytes[--byte] |= (uint8_t)value;
}

static inline void put_unary(struct bit_sink *sink, size_t zeros) {
    put_zeros(sink, zeros);
    put_bits(sink, 1, 1);
}

static inline void put_padding(struct bit_sink *sink) {
    put_zeros(sink, -sink->bits & 7);
}
