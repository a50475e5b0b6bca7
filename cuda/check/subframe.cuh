// Checks that a subframe's bits are legal and decode to a signal (RFC 9639, section 9.2). A warp
// takes it. Each function leaves the reader after what it has checked, and gives all lanes one
// answer.
//
// By induction, samples that each follow from the true ones before them are what a decoder gets.
#pragma once

#include "prediction.cuh"
#include "rice_strips.cuh"

namespace check {

PORTABLE bool in_all_lanes(bool is_true) {
    return __all_sync(WHOLE_WARP, is_true);
}

// The first `count` samples are stored as they are, `step` bits apart.
template <int BITS>
PORTABLE bool has_plain_samples(const frame_reader &reader, signal<BITS> &source, uint32_t count,
                                uint32_t depth, uint32_t step) {
    constexpr int BURST = 4;
    bool are_equal = true;
    for (uint32_t first = lane_index(); first < count; first += BURST * WARP)
        source.template load<BURST>(first, count - 1, [&](int i, int64_t sample) {
            const uint32_t t = LESSER(first + i * WARP, count - 1);
            are_equal &= reader.signed_at(t * step, depth) == sample;
        });
    return in_all_lanes(are_equal);
}

// A row of Pascal's triangle with alternating signs.
PORTABLE int32_t fixed_coefficient(int32_t order, int32_t index) {
    int32_t coefficient = -1;
    UNROLLED
    for (int32_t k = 0; k < FLAC_MAX_FIXED_ORDER; k++)
        if (k <= index)
            coefficient = -coefficient * (order - k) / (k + 1);
    return coefficient;
}

// Each lane gets one coefficient.
PORTABLE bool take_predictor(frame_reader &reader, subframe_kind kind, uint32_t order,
                             int32_t &coefficient, uint32_t &shift) {
    static_assert((int)FLAC_MAX_LPC_ORDER == (int)WARP, "a lane takes a coefficient");
    if (kind == SUBFRAME_FIXED) {
        coefficient = lane_index() < order ? fixed_coefficient(order, lane_index()) : 0;
        shift = 0;
        return true;
    }
    const uint32_t precision = reader.take(LPC_PRECISION_BITS) + 1;
    shift = reader.take(LPC_SHIFT_BITS);
    coefficient =
        lane_index() < order ? (int32_t)reader.signed_at(lane_index() * precision, precision) : 0;
    reader.place += order * precision;
    return precision <= FLAC_MAX_PRECISION && shift <= FLAC_MAX_SHIFT;
}

// A bit for each sample of this lane's strip, in the tile at `start`, that comes before sample `t`.
PORTABLE uint32_t run_samples_before(uint32_t start, uint32_t t) {
    const uint32_t first = start + lane_index() * HINTED_STRIP;
    return (1u << LESSER(GREATER(t, first) - first, (uint32_t)HINTED_STRIP)) - 1;
}

template <int BITS>
PORTABLE bool has_predicted_samples(frame_reader &reader, signal<BITS> &source, uint32_t samples,
                                    subframe_kind kind, uint32_t order, const uint32_t *hints) {
    __shared__ tile<BITS> group_tiles[WARPS_PER_GROUP];
    tile<BITS> &memory = group_tiles[warp_in_group()];
    uint32_t shift;
    if (!take_predictor(reader, kind, order, memory.coefficients[lane_index()], shift))
        return false;
    rice_strips strips(reader, hints, samples, order);
    if (!strips.is_sound)
        return false;
    uint32_t wrong = 0;
    for (uint32_t start = 0; start < samples; start += TILE_SAMPLES) {
        memory.load(source, start, samples - 1);
        strips.take_strips(start, [&](uint32_t i, int32_t residual) {
            memory.residuals[i][lane_index()] = residual;
        });
        wrong |= memory.mismatches(order, shift) & run_samples_before(start, samples) &
                 ~run_samples_before(start, order);
    }
    __syncwarp();
    reader = strips.reader;
    return in_all_lanes(strips.is_sound && !wrong);
}

template <int BITS>
PORTABLE bool is_subframe_of(frame_reader &reader, signal<BITS> source, uint32_t samples,
                             uint32_t depth, const uint32_t *hints) {
    const uint32_t code = reader.take(SUBFRAME_HEADER_BITS - 1), order = subframe_order_of(code);
    const subframe_kind kind = subframe_kind_of(code);
    source.wasted = reader.take(1) ? reader.take_unary() + 1 : 0;
    if (kind == SUBFRAME_RESERVED || source.wasted >= depth || order >= samples)
        return false;
    depth -= source.wasted;
    const bool is_constant = kind == SUBFRAME_CONSTANT;
    const bool is_predicted = kind == SUBFRAME_FIXED || kind == SUBFRAME_LPC;
    const uint32_t plain = is_predicted ? order : samples;
    if (!has_plain_samples(reader, source, plain, depth, is_constant ? 0 : depth))
        return false;
    reader.place += (is_constant ? 1 : plain) * depth;
    return (!is_predicted || has_predicted_samples(reader, source, samples, kind, order, hints)) &&
           in_all_lanes(source.wastes_only_zeros());
}

} // namespace check
