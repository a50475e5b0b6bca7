// Reads all that comes before a subframe's residual (RFC 9639, section 9.2).
#pragma once

#include "bit_reader.cuh"

namespace decoder {

// A constant subframe has the order 1, and a verbatim one the order 0.
struct subframe_header {
    subframe_kind kind;
    uint32_t order, wasted_bits;
    uint32_t depth; // without the wasted bits
    uint32_t precision, shift;
    uint32_t warm_up, coefficients; // their places
};

// For a lane that has nothing to decode.
PORTABLE subframe_header empty_subframe() {
    subframe_header header = {};
    header.depth = 1;
    return header;
}

// Leaves the reader after the header, or gives it up.
PORTABLE subframe_header take_subframe_header(bit_reader &reader, const located_frame &frame,
                                              uint32_t frame_depth, uint32_t channel) {
    const uint32_t first = reader.take(SUBFRAME_HEADER_BITS), code = first >> 1;
    const uint32_t depth = subframe_depth(frame_depth, frame.mode, channel);
    subframe_header header = {};
    header.kind = subframe_kind_of(code);
    header.order = header.kind == SUBFRAME_CONSTANT ? 1 : subframe_order_of(code);
    header.wasted_bits = first & 1 ? reader.take_unary() + 1 : 0;
    header.depth = depth - header.wasted_bits;
    bool is_legal = header.kind != SUBFRAME_RESERVED && header.wasted_bits < depth &&
                    subframe_order_of(code) < frame.coded.samples;
    header.warm_up = reader.place;
    reader.place += header.order * header.depth;
    if (header.kind == SUBFRAME_LPC) {
        header.precision = reader.take(LPC_PRECISION_BITS) + 1;
        header.shift = reader.take(LPC_SHIFT_BITS);
        header.coefficients = reader.place;
        reader.place += header.order * header.precision;
        is_legal &= header.precision <= FLAC_MAX_PRECISION && header.shift <= FLAC_MAX_SHIFT;
    }
    if (is_legal)
        return header;
    reader.give_up();
    return empty_subframe();
}

} // namespace decoder
