// Reads a packed frame's bits, and stays inside its buffer whatever they hold.
#pragma once

#include "warp.cuh"

namespace check {

// Small enough that a place in bits fits a hint, and more than the largest frame.
constexpr uint32_t MAX_FRAME_BYTES = 1 << 22;

PORTABLE uint32_t big_endian(uint32_t word) {
    return __byte_perm(word, 0, 0x0123);
}

// Past the frame's end it gives anything. Whoever reads compares `place` with where it should be.
struct frame_reader {
    const uint32_t *words; // from the one with the frame's first byte
    uint32_t first, end;   // the places of the frame's first bit, and after its last
    uint32_t place;

    // It may load up to 8 bytes after the frame.
    MEMBER frame_reader(const uint8_t *frame, uint32_t bytes)
        : words((const uint32_t *)(frame - (uintptr_t)frame % 4)), first((uintptr_t)frame % 4 * 8),
          end(first + 8 * bytes), place(first) {
    }

    // The next 32 bits.
    MEMBER uint32_t peek() const {
        const uint32_t *pair = words + LESSER(place, end) / 32;
        return __funnelshift_l(big_endian(__ldg(pair + 1)), big_endian(__ldg(pair)), place);
    }

    // Up to 32 bits.
    MEMBER uint32_t take(uint32_t count) {
        const uint32_t value = (uint32_t)((uint64_t)peek() << count >> 32);
        place += count;
        return value;
    }

    // Counts the zeros before a one.
    MEMBER uint32_t take_unary() {
        const uint32_t start = place;
        while (!peek() && place < end)
            place += 32;
        place += __clz(peek());
        return place++ - start;
    }

    // A signed number of 1 to 33 bits, which starts `ahead` bits from here.
    MEMBER int64_t signed_at(uint32_t ahead, uint32_t count) const {
        frame_reader there = *this;
        there.place += ahead;
        const int64_t sign = there.take(1);
        return there.take(count - 1) - (sign << (count - 1));
    }
};

} // namespace check
