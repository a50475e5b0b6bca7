// The limits that bound the time and the memory that one input can take. Real files have a few
// dozen chunks, and a few MiB of cover art. The limits on FLAC's own blocks are in
// format/stream_header.h.
#pragma once

#include <stdint.h>

enum { MAX_CHUNKS = 10000, MAX_METADATA_BYTES = 64 << 20 };

// No size is taken as more than this, so that sums of offsets and sizes cannot overflow.
#define HUGE_SIZE (UINT64_C(1) << 62)
