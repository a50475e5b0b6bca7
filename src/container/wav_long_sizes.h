// The ds64 chunk, in which RF64 and BW64 state sizes of 4 GiB and more.
#pragma once

#include "container/wav_dialects.h"

enum { LONG_SIZES_BYTES = 28 };

struct long_sizes {
    uint64_t outer, audio; // of those two chunks
};

static inline bool wav_has_long_sizes(const struct dialect *dialect) {
    return dialect == &wav_dialects[RF64] || dialect == &wav_dialects[BW64];
}

// Returns false if the dialect has no such chunk, or the body is too short.
bool long_sizes_load(struct long_sizes *sizes, const struct dialect *dialect, struct view body);
void long_sizes_store(uint8_t body[LONG_SIZES_BYTES], struct long_sizes sizes, uint64_t samples);
