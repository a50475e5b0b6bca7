// What the fuzz targets share: their entry point, and drawing choices from their input.
#pragma once

#include "base/bytes.h"
#include "base/portable.h"
#include "check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct draws {
    const uint8_t *data;
    size_t size;
};

// A number made of the next `bytes` bytes, or of those that are left.
static inline uint32_t draw(struct draws *draws, size_t bytes) {
    bytes = LESSER(bytes, draws->size);
    const uint32_t value = (uint32_t)load_le(draws->data, bytes);
    draws->data += bytes;
    draws->size -= bytes;
    return value;
}
