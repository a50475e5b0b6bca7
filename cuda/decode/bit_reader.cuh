// Reads a frame's bits straight from device memory: slowly, but whatever they hold.
#pragma once

#include "decode/device_job.h"
#include "warp.cuh"

namespace decoder {

PORTABLE uint32_t swap_bytes(uint32_t word) {
    return __byte_perm(word, 0, 0x0123);
}

// The top `count` bits of a word, for a count from 0 to 32.
PORTABLE uint32_t top_bits(uint32_t word, uint32_t count) {
    return __funnelshift_lc(word, 0, count);
}

// The same as a signed number.
PORTABLE int32_t signed_top_bits(uint32_t word, uint32_t count) {
    return count ? (int32_t)word >> (32 - count) : 0;
}

// The place of a frame's first bit.
PORTABLE uint32_t frame_start(const coded_frame &frame) {
    return frame.offset % FLAC_LINE_BYTES * 8;
}

// Reading past the limit is safe, and gives anything.
struct bit_reader {
    const uint32_t *words; // from the start of the frame's first line
    uint32_t place;
    uint32_t limit; // the last place at which the frame's CRC could start

    MEMBER bit_reader(const device_job &job, const coded_frame &frame, uint32_t start)
        : words((const uint32_t *)(job.flac + frame.offset - frame_start(frame) / 8)), place(start),
          limit(frame_start(frame) + 8 * (frame.bytes - FRAME_CRC_BYTES)) {
    }

    MEMBER bool has_overrun() const {
        return place > limit;
    }

    // Makes the frame count as damaged.
    MEMBER void give_up() {
        place = limit + 1;
    }

    MEMBER uint32_t word(uint32_t index) const {
        return swap_bytes(__ldg(words + LESSER(index, limit / 32)));
    }

    // The next 32 bits.
    MEMBER uint32_t peek() const {
        return __funnelshift_l(word(place / 32 + 1), word(place / 32), place);
    }

    MEMBER uint32_t take(uint32_t count) {
        const uint32_t value = top_bits(peek(), count);
        place += count;
        return value;
    }

    // Up to 33 bits.
    MEMBER int64_t take_signed(uint32_t count) {
        const int64_t value = signed_top_bits(peek(), LESSER(count, 32));
        place += LESSER(count, 32);
        return count > 32 ? 2 * value + take(1) : value;
    }

    // Counts the zeros before a one.
    MEMBER uint32_t take_unary() {
        const uint32_t start = place;
        uint32_t zeros;
        do {
            zeros = __clz(peek());
            place += zeros;
        } while (zeros == 32 && !has_overrun());
        return place++ - start;
    }
};

} // namespace decoder
