// Carves one allocation, on the host or on a GPU, into tables. Laying them out from a base of 0
// gives the size to allocate.
#pragma once

#include "base/portable.h"

enum { ARENA_ALIGNMENT = 256 };

struct arena {
    uintptr_t base; // a multiple of ARENA_ALIGNMENT
    size_t used;
};

static inline void *arena_take(struct arena *arena, size_t count, size_t size) {
    const uintptr_t table = arena->base + arena->used;
    arena->used += ROUND_UP(count * size, ARENA_ALIGNMENT);
    return (void *)table; // NOLINT(performance-no-int-to-ptr)
}
