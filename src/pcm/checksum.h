// A checksum that shows whether bytes are the same on the host and on a GPU.
//
// The bytes have a place in a buffer of up to 8 GiB that is otherwise zero. The checksum is the sum
// of that buffer's little-endian 32-bit words, each times its own odd weight, modulo 2^64. So the
// checksums of parts add up, in any order, and the sum changes with any one word, any two bits, or
// two words that trade places.
#pragma once

#include "base/portable.h"

PORTABLE uint32_t checksum_weight(uint32_t word_index) {
    return 2 * word_index + 1;
}

// `place` is that of the first byte.
uint64_t checksum(const uint8_t *bytes, size_t count, size_t place);
