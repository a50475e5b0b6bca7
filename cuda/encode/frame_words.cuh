// A frame before it is packed: its bits in 32-bit words, most significant first. The words start as
// zero and fields are ORed in, so lanes can write at once and in any order.
#pragma once

#include "encode/model/pass.h"
#include "warp.cuh"

// For the entry `index` of the pass's blocks. Each has room for its strips, and for its headers.
PORTABLE uint32_t *frame_words_of(const pass &pass, uint32_t index) {
    return pass.frame_words + (size_t)(index / pass.blocks_per_span) * pass.words_per_span +
           pass.blocks[index].start / HINTED_STRIP * pass.words_per_strip +
           index % pass.blocks_per_span * WORDS_PER_FRAME;
}

// Puts the low `width` bits of `value`, at most 33, so that they end before bit `end`.
PORTABLE void put_field(uint32_t *words, uint32_t end, int64_t value, uint32_t width) {
    const uint64_t placed = ((uint64_t)value & ((UINT64_C(1) << width) - 1)) << (-end % 32);
    if (placed >> 32)
        atomicOr(words + (end - 1) / 32 - 1, (uint32_t)(placed >> 32));
    atomicOr(words + (end - 1) / 32, (uint32_t)placed);
}

PORTABLE uint32_t frame_byte(const uint32_t *words, uint32_t index) {
    return words[index / 4] >> (24 - index % 4 * 8) & 0xFF;
}
