// Reads the values that follow a subframe's header (RFC 9639, section 9.2.7), a lane to a subframe.
// Verbatim samples count as one partition of plain numbers, and the rest of a constant subframe as
// one whose numbers have no bits.
#pragma once

#include "bit_window.cuh"
#include "folding.cuh"
#include "subframe_header.cuh"

namespace decoder {

enum {
    BATCH = 32,      // Rice codes that are read with no branch between them
    LOOK_AHEAD = 64, // bits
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

// Where each code of a batch starts, and where the last ends, for each lane.
struct batch_places {
    uint32_t aheads[BATCH + 1][WARP]; // plus LOOK_AHEAD, as the reader has them at hand

    MEMBER void set(uint32_t code, uint32_t ahead) {
        aheads[code][lane_index()] = ahead;
    }

    MEMBER uint32_t get(uint32_t code) const {
        return aheads[code][lane_index()] - LOOK_AHEAD;
    }
};

struct discard {
    MEMBER void operator()(uint32_t, uint64_t) const {
    }
};

// Values go to `put(index, folded)`, with indices that count from 0 in each call. An index below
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

    // Reads from 1 to `most` values, and returns how many. A branch costs a lone warp as much as a
    // code does, so this guesses that the values are short Rice codes, and looks afterwards.
    template <class Put> MEMBER uint32_t read(uint32_t most, Put put) {
        __shared__ batch_places places;
        const line next = window.cover(bits);
        if (!left)
            open_partition(window.peek(bits.place));
        uint32_t count = LESSER(LESSER(most, left), (uint32_t)BATCH);
        const uint32_t longest = guess_codes(count, put, places);
        if (is_rice & (longest <= 32))
            bits.place = places.get(count);
        else
            count = is_rice ? mend_guess(count, put, places) : read_plain(count, put);
        window.append(next);
        left -= count;
        return count;
    }

    // Passes over all `count` values, in time that depends on their bits alone.
    MEMBER void skip(uint32_t count) {
        while (count && !bits.has_overrun())
            count -= read(count, discard{});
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

    // Reads a batch as if no code had more than 32 bits, and returns the longest's length. A code's
    // place depends on the one before it, and that chain sets the decoder's latency. With three
    // words in hand it holds no load.
    template <class Put>
    MEMBER uint32_t guess_codes(uint32_t count, Put put, batch_places &places) {
        uint32_t first = window.peek(bits.place), second = window.peek(bits.place + 32);
        uint32_t ahead = bits.place + LOOK_AHEAD, longest = 0;
        places.set(0, ahead);
        UNROLLED
        for (uint32_t i = 0; i < BATCH; i++) {
            const uint32_t third = window.peek(ahead);
            const uint32_t one = highest_one(first), length = 32 + width - one;
            // The code's own bits bring the one that ends its zeros.
            const uint32_t folded = top_bits(first, length) + ((30 - one) << width % 32);
            first = __funnelshift_lc(second, first, length);
            second = __funnelshift_lc(third, second, length);
            places.set(i + 1, ahead += length);
            longest = GREATER(longest, length);
            if (i < count)
                put(i, folded);
        }
        return longest;
    }

    // Keeps the codes before the first long one, and reads that one again.
    template <class Put>
    MEMBER uint32_t mend_guess(uint32_t most, Put put, const batch_places &places) {
        uint32_t long_codes = 0; // a bit for each
        UNROLLED
        for (uint32_t i = 0; i < BATCH; i++)
            long_codes |= (uint32_t)(places.get(i + 1) - places.get(i) > 32) << i;
        uint32_t count = LESSER(most, (uint32_t)__ffs(long_codes) - 1);
        bits.place = places.get(count);
        if (count < most)
            put(count++, take_long_code());
        return count;
    }

    template <class Put> MEMBER uint32_t read_plain(uint32_t count, Put put) {
        if (width > 32) {
            put(0, fold(bits.take_signed(width)));
            return 1;
        }
        enum { AT_ONCE = 8 }; // loaded before any is put, since no load may pass a store
        ROLLED
        for (uint32_t first = 0; first < count; first += AT_ONCE) {
            uint32_t words[AT_ONCE];
            UNROLLED
            for (uint32_t i = 0; i < AT_ONCE; i++)
                words[i] = window.peek(bits.place + (first + i) * width);
            UNROLLED
            for (uint32_t i = 0; i < AT_ONCE; i++)
                if (first + i < count)
                    put(first + i, fold(signed_top_bits(words[i], width)));
        }
        bits.place += count * width;
        return count;
    }

    MEMBER uint32_t read_plain(uint32_t, discard) {
        bits.place += left * width;
        return left;
    }

    MEMBER uint32_t take_long_code() {
        const uint64_t zeros = bits.take_unary(), folded = zeros << width | bits.take(width);
        if (folded >= UINT32_MAX)
            bits.give_up();
        return (uint32_t)folded;
    }
};

} // namespace decoder
