// Memory straight from the system, in whole pages, for buffers that are large or get pinned.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define PAGE_BYTES ((size_t)4 << 10)
#define HUGE_PAGE_BYTES ((size_t)2 << 20)

// Maps a multiple of HUGE_PAGE_BYTES, which a forked child does not inherit; or returns NULL. Huge
// pages are used if `used_bytes` would fill enough of one.
uint8_t *pages_map(size_t bytes, size_t used_bytes);
void pages_unmap(uint8_t *pages, size_t bytes);
