// Integers as files store them: in a given byte order, at any alignment.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t load_be(const uint8_t *bytes, size_t count) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

static inline uint64_t load_le(const uint8_t *bytes, size_t count) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

// Each store returns the byte after those that it wrote.
static inline uint8_t *store_bytes(uint8_t *bytes, const void *from, size_t count) {
    memcpy(bytes, from, count);
    return bytes + count;
}

static inline uint8_t *store_be(uint8_t *bytes, uint64_t value, size_t count) {
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(value >> 8 * (count - 1 - i));
    return bytes + count;
}

static inline uint8_t *store_le(uint8_t *bytes, uint64_t value, size_t count) {
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
    return bytes + count;
}
