// Parses a subframe's residual with a lane to a strip, each from its hint. The hints are proved and
// not trusted: every strip must start just as the one before it ended.
#pragma once

#include "encode/model/pass.h"
#include "frame_reader.cuh"

namespace check {

struct rice_strips {
    frame_reader reader; // after the strips so far, like `parameter`, and the same in all lanes
    const uint32_t *const hints;
    const uint32_t samples, order;
    uint32_t field_bits, partition_samples, parameter;
    bool is_sound; // in this lane

    MEMBER rice_strips(const frame_reader &start, const uint32_t *subframe_hints, uint32_t block,
                       uint32_t predictor_order)
        : reader(start), hints(subframe_hints), samples(block), order(predictor_order) {
        const uint32_t method = reader.take(2), partition_order = reader.take(4);
        field_bits = RICE_NARROW_FIELD + method % 2;
        partition_samples = samples >> partition_order;
        is_sound = method <= 1 && partition_samples << partition_order == samples &&
                   partition_samples > order;
        take_parameter();
    }

    // Parses the strips from sample `start`, one in each lane, and calls `use(i, residual)` for the
    // ith sample of each. The subframe's header must have been sound.
    template <class Use> MEMBER void take_strips(uint32_t start, Use use) {
        const uint32_t first = start + lane_index() * HINTED_STRIP, before = as_hint();
        const uint32_t hint = first < samples ? hints[first / HINTED_STRIP] : 0;
        go_to(hint);
        take_run(first, use);
        const uint32_t after = as_hint(), earlier_lanes = __shfl_up_sync(WHOLE_WARP, after, 1);
        is_sound &= first >= samples || hint == (lane_index() ? earlier_lanes : before);
        go_to(
            __shfl_sync(WHOLE_WARP, after, LESSER((samples - 1 - start) / HINTED_STRIP, WARP - 1)));
    }

  private:
    MEMBER uint32_t as_hint() const {
        return (LESSER(reader.place, reader.end) - reader.first) << HINT_PARAMETER_BITS | parameter;
    }

    MEMBER void go_to(uint32_t hint) {
        reader.place = reader.first + (hint >> HINT_PARAMETER_BITS);
        parameter = hint % (1 << HINT_PARAMETER_BITS);
    }

    // All ones is the escape, which the encoder never writes.
    MEMBER void take_parameter() {
        parameter = reader.take(field_bits);
        is_sound &= parameter + 1 < 1u << field_bits;
    }

    template <class Use> MEMBER void take_run(uint32_t first, Use use) {
        if (first >= samples)
            return;
        const uint32_t count = LESSER(samples - first, (uint32_t)HINTED_STRIP);
        uint32_t boundary = ROUND_UP(GREATER(first, 1), partition_samples) - first;
        for (uint32_t i = GREATER(first, order) - first; i < count;) {
            if (i == boundary) {
                take_parameter();
                boundary += partition_samples;
            }
            ROLLED
            for (const uint32_t stop = LESSER(boundary, count); i < stop; i++) {
                const uint32_t folded = take_code();
                use(i, (int32_t)(folded >> 1 ^ -(folded & 1)));
            }
        }
    }

    MEMBER uint32_t take_code() {
        const uint32_t bits = reader.peek(), zeros = __clz(bits), width = zeros + 1 + parameter;
        if (width > 32)
            return take_long_code();
        reader.place += width;
        return ((zeros - 1) << parameter) + (bits >> (32 - width)); // which has the closing one
    }

    // A residual must fit 32 bits, and may not be the least such number.
    MEMBER uint32_t take_long_code() {
        const uint64_t quotient = reader.take_unary();
        const uint64_t folded = quotient << parameter | reader.take(parameter);
        is_sound &= folded < UINT32_MAX;
        return (uint32_t)folded;
    }
};

} // namespace check
