// The syntax of WAV and of its relatives.
#pragma once

#include "container/chunks.h"

enum wav_variant { RIFF, RIFX, RF64, BW64, WAVE64, WAV_VARIANTS };

extern const struct dialect wav_dialects[WAV_VARIANTS];

// RF64 and BW64 state sizes of 4 GiB and more in a chunk named ds64.
static inline bool wav_has_long_sizes(const struct dialect *dialect) {
    return dialect == &wav_dialects[RF64] || dialect == &wav_dialects[BW64];
}
