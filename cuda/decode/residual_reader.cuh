// Reads the values that follow a subframe's header (RFC 9639, section 9.2.7), a lane to a subframe.
// Verbatim samples count as one partition of plain numbers, and the rest of a constant subframe as
// one whose numbers have no bits.
#pragma once

#include "bit_window.cuh"
#include "subframe_header.cuh"

namespace decoder {

enum {
    BATCH = 16, // Rice codes that are read with no branch between them
    ESCAPED_WIDTH_BITS = 5,
};
// A partition's header, a batch of the longest codes that it takes, and its look ahead.
static_assert(1 + BATCH + 4 <= WINDOW_REACH, "a batch stays within the window");

// The index of a word's highest one, or -1. __clz is this and a subtraction, which nvcc would not
// merge with ours.
PORTABLE uint32_t highest_one(uint32_t word) {
#ifdef __CUDA_ARCH__
    uint32_t index;
    asm("bfind.u32 %0, %1;" : "=r"(index) : "r"(word));
    return index;
#else
    return 31 - __clz(word);
#endif
}

PORTABLE int32_t unfold(uint32_t folded) {
    return (int32_t)(folded >> 1 ^ -(folded & 1));
}

// Values go to `put(index, value)`, with indices that count from 0 in each call. An index below
// `most` that is past the returned count may get anything.
struct residual_reader {
    bit_reader bits;
    bit_window window;
    uint32_t parameter_bits = 0, partition_size = 0;
    uint32_t left; // in this partition
    bool is_rice = false;
    uint32_t width; // of a plain number, or the Rice parameter

    MEMBER residual_reader(const bit_reader &after_header, const subframe_header &header,
                           uint32_t samples, window_rings &rings)
        : bits(after_header), window(rings), left(samples - header.order),
          width(header.kind == SUBFRAME_VERBATIM ? header.depth : 0) {
        if (header.kind != SUBFRAME_FIXED && header.kind != SUBFRAME_LPC)
            return;
        const uint32_t fields = bits.take(RESIDUAL_HEADER_BITS);
        const uint32_t method = fields >> 4, partition_order = fields & 15;
        parameter_bits = RICE_NARROW_FIELD + method;
        partition_size = samples >> partition_order;
        open_partition(bits.peek());
        left -= header.order;
        if (method > 1 || partition_size << partition_order != samples ||
            partition_size < header.order)
            bits.give_up();
    }

    // Reads from 1 to `most` values, and returns how many.
    template <class Put> MEMBER uint32_t read(uint32_t most, Put put) {
        window.cover(bits);
        const bool fetches = window.has_room(bits);
        chunk next;
        if (fetches)
            next = window.fetch(bits);
        if (!left)
            open_partition(window.peek(bits.place));
        most = LESSER(LESSER(most, left), (uint32_t)BATCH);
        uint32_t count = is_rice ? read_short_codes(most, put) : read_plain(most, put);
        if (!count) {
            put(0, is_rice ? take_long_code() : bits.take_signed(width));
            count = 1;
        }
        if (fetches)
            window.append(next);
        left -= count;
        return count;
    }

    // Passes over `count` values, in time that depends on their bits alone.
    MEMBER void skip(uint32_t count) {
        while (count && !bits.has_overrun()) {
            if (is_rice || !left) {
                count -= read(count, [](uint32_t, int64_t) {});
            } else {
                bits.place += left * width;
                count -= left;
                left = 0;
            }
        }
    }

  private:
    MEMBER void open_partition(uint32_t next_bits) {
        width = top_bits(next_bits, parameter_bits);
        is_rice = width != (1u << parameter_bits) - 1;
        if (!is_rice)
            width = top_bits(next_bits << parameter_bits, ESCAPED_WIDTH_BITS);
        bits.place += parameter_bits + (is_rice ? 0 : ESCAPED_WIDTH_BITS);
        left = partition_size;
    }

    // Stops before a code of more than 32 bits. A code's place depends on the one before it, and
    // that chain sets the decoder's latency. With three words in hand it holds no load.
    template <class Put> MEMBER uint32_t read_short_codes(uint32_t most, Put put) {
        // Each code's place, plus the 64 bits of look ahead. To note them all and choose at the end
        // is quicker than to stop.
        __shared__ uint32_t starts[BATCH + 1][WARP];
        uint32_t *start = &starts[0][lane_index()];
        uint32_t first = window.peek(bits.place), second = window.peek(bits.place + 32);
        uint32_t ahead = start[0] = bits.place + 64, longest = 0;
        UNROLLED
        for (uint32_t i = 0; i < BATCH; i++) {
            const uint32_t third = window.peek(ahead);
            const uint32_t one = highest_one(first), length = 32 + width - one;
            // The code's own bits bring the one that ends its zeros.
            const uint32_t folded = top_bits(first, length) + ((30 - one) << width);
            first = __funnelshift_lc(second, first, length);
            second = __funnelshift_lc(third, second, length);
            start[(i + 1) * WARP] = ahead += length;
            longest = GREATER(longest, length);
            if (i < most)
                put(i, unfold(folded));
        }
        uint32_t count = most;
        if (longest > 32) {
            count = 0;
            while (count < most && start[(count + 1) * WARP] - start[count * WARP] <= 32)
                count++;
        }
        bits.place = start[count * WARP] - 64;
        return count;
    }

    // Reads nothing if the numbers have more than 32 bits.
    template <class Put> MEMBER uint32_t read_plain(uint32_t most, Put put) {
        if (width > 32)
            return 0;
        uint32_t words[BATCH]; // all loaded first, since no load may pass a store
        UNROLLED
        for (uint32_t i = 0; i < BATCH; i++)
            words[i] = window.peek(bits.place + i * width);
        UNROLLED
        for (uint32_t i = 0; i < BATCH; i++)
            if (i < most)
                put(i, signed_top_bits(words[i], width));
        bits.place += most * width;
        return most;
    }

    MEMBER int32_t take_long_code() {
        const uint64_t zeros = bits.take_unary(), folded = zeros << width | bits.take(width);
        if (folded >= UINT32_MAX)
            bits.give_up();
        return unfold((uint32_t)folded);
    }
};

} // namespace decoder
