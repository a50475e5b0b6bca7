// The audio that the self-test and the benchmark generate.
#pragma once

#include "flacuda.h"

// Plucked notes over a little noise: about as hard to predict as a recording. The values are
// interleaved, and left-justified.
void generate_music(int32_t *values, size_t samples, uint32_t channels);

// The fewest bytes that hold a value of this depth, and their type.
size_t packed_width(uint32_t bits);
flacuda_sample_type packed_type(uint32_t bits);
// Stores the top `bits` of each left-justified value as that type.
void pack_values(uint8_t *pcm, const int32_t *values, size_t count, uint32_t bits);
