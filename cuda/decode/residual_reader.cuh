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

PORTABLE int32_t unfold(uint32_t folded) {
    return (int32_t)(folded >> 1 ^ -(folded & 1));
}

// Values go to `put(index, value)`, with indices that count from 0 in each call.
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
        most = LESSER(most, left);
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
        uint32_t place = bits.place, count = 0;
        uint32_t first = window.peek(place), second = window.peek(place + 32);
        bool goes_on = true;
        UNROLLED
        for (uint32_t i = 0; i < BATCH; i++) {
            const uint32_t third = window.peek(place + 64);
            const uint32_t zeros = __clz(first), length = zeros + 1 + width;
            // The code's own bits bring the one that ends its zeros.
            const uint32_t folded = top_bits(first, length) + ((zeros - 1) << width);
            first = __funnelshift_lc(second, first, length);
            second = __funnelshift_lc(third, second, length);
            place += length;
            goes_on &= (length <= 32) & (i < most);
            if (goes_on) {
                put(i, unfold(folded));
                bits.place = place;
                count = i + 1;
            }
        }
        return count;
    }

    // Reads nothing if the numbers have more than 32 bits.
    template <class Put> MEMBER uint32_t read_plain(uint32_t most, Put put) {
        if (width > 32)
            return 0;
        const uint32_t count = LESSER(most, (uint32_t)BATCH);
        UNROLLED
        for (uint32_t i = 0; i < BATCH; i++) {
            const int32_t value = signed_top_bits(window.peek(bits.place + i * width), width);
            if (i < count)
                put(i, value);
        }
        bits.place += count * width;
        return count;
    }

    MEMBER int32_t take_long_code() {
        const uint64_t zeros = bits.take_unary(), folded = zeros << width | bits.take(width);
        if (folded >= UINT32_MAX)
            bits.give_up();
        return unfold((uint32_t)folded);
    }
};

} // namespace decoder
