// Bytes that belong to someone else.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct view {
    const uint8_t *bytes;
    size_t count;
};

static inline bool view_is_zero(struct view view) {
    uint8_t any = 0;
    for (size_t i = 0; i < view.count; i++)
        any |= view.bytes[i];
    return !any;
}
