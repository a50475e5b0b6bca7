// Reads a fuzzer's input as an audio file. Its first three bytes choose how.
#pragma once

#include "fuzz.h"

struct reading {
    bool is_clean; // accepted without a warning, and read from start to end
    uint64_t samples, checksum;
};

struct reading read_as_input(const uint8_t *data, size_t size, bool through_pipe);
