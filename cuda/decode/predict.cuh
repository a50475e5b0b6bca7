// Turns residuals into samples, in place, a lane to a subframe.
#pragma once

#include "folding.cuh"
#include "subframe_header.cuh"
#include "tiles.cuh"

namespace decoder {

typedef int16_t coefficient_table[FLAC_MAX_LPC_ORDER][WARP];

// Fills the lane's column, with zeros past the order, and returns the sum of the magnitudes. A
// fixed predictor's coefficients are a row of Pascal's triangle with alternating signs.
PORTABLE uint32_t read_coefficients(bit_reader reader, const subframe_header &header,
                                    coefficient_table &table) {
    const int32_t order = (int32_t)header.order;
    int32_t coefficient = -1;
    uint32_t gain = 0;
    reader.place = header.coefficients;
    ROLLED
    for (int32_t i = 0; i < FLAC_MAX_LPC_ORDER; i++) {
        if (i >= order)
            coefficient = 0;
        else if (header.kind == SUBFRAME_LPC)
            coefficient = (int32_t)reader.take_signed(header.precision);
        else
            coefficient = -coefficient * (order - i) / (i + 1);
        table[i][lane_index()] = (int16_t)coefficient;
        gain += abs(coefficient);
    }
    return gain;
}

// The sums are unsigned, since a damaged frame's may wrap.
template <class Wrapping, class Value>
PORTABLE Wrapping add_product(Wrapping sum, int32_t coefficient, Value sample) {
#ifdef __CUDA_ARCH__
    // Left to itself, nvcc widens the operands and takes four instructions.
    if constexpr (sizeof sum > sizeof sample) {
        asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(sum) : "r"(coefficient), "r"(sample));
        return sum;
    } else
#endif
        return sum + (Wrapping)coefficient * (Wrapping)sample;
}

template <class Value, class Sum, int ORDER> struct filter {
    typedef std::make_unsigned_t<Sum> Wrapping;
    int32_t coefficients[ORDER];
    Value history[ORDER] = {}; // the latest first

    MEMBER explicit filter(const coefficient_table &table) {
        UNROLLED
        for (int i = 0; i < ORDER; i++)
            coefficients[i] = table[i][lane_index()];
    }

    // The latest sample comes last, so that only one product has to wait for it.
    MEMBER Sum predict(Value residual, uint32_t shift) const {
        Wrapping sum = 0;
        UNROLLED
        for (int i = ORDER - 1; i >= 0; i--)
            sum = add_product(sum, coefficients[i], history[i]);
        return (Sum)((Wrapping)residual + (Wrapping)((Sum)sum >> shift));
    }

    // In an unrolled loop this only renames registers.
    MEMBER void push(Value sample) {
        UNROLLED
        for (int i = ORDER - 1; i > 0; i--)
            history[i] = history[i - 1];
        history[0] = sample;
    }
};

template <class Sum, int ORDER, class Value>
PORTABLE void predict_with(const group_frame &frame, const subframe_header &header,
                           const coefficient_table &table, tile_ring<Value> &tiles,
                           uint32_t group_samples) {
    enum { STRIDE = sizeof(Sum) == 4 ? 16 : 4 }; // samples to a turn of the loop
    filter<Value, Sum, ORDER> filter(table);
    depth_check<Sum> check(header.depth);
    for_each_tile(PREDICTING, group_samples, [&](uint32_t first) {
        Value *row = tiles.row(first, lane_index());
        ROLLED
        for (uint32_t at = first; at < first + TILE; at += STRIDE, row += STRIDE) {
            const int32_t warm_ups = (int32_t)(header.order - at);
            const int32_t left = (int32_t)(frame.samples - at);
            UNROLLED
            for (int32_t i = 0; i < STRIDE; i++) {
                const Sum predicted = filter.predict(unfold(row[i]), header.shift);
                const Sum sample = i < warm_ups ? row[i] : predicted;
                if (i < left)
                    check.add(sample);
                filter.push((Value)sample);
                row[i] = (Value)((std::make_unsigned_t<Value>)sample << header.wasted_bits);
            }
        }
    });
    frame.damage_if(check.has_misfit());
}

// The whole warp runs the quickest filter that suits all of its subframes.
template <class Value>
PORTABLE void predict_subframes(const group_frame &frame, const bit_reader &reader,
                                const subframe_header &header, tile_ring<Value> &tiles,
                                uint32_t group_samples) {
    __shared__ coefficient_table table;
    const uint64_t gain = read_coefficients(reader, header, table);
    if (__any_sync(WHOLE_WARP, header.order > SUBSET_LOW_RATE_MAX_ORDER))
        return predict_with<int64_t, FLAC_MAX_LPC_ORDER>(frame, header, table, tiles,
                                                         group_samples);
    if constexpr (sizeof(Value) == 4) {
        // Then 32 bits are exact up to the first sample that does not fit its depth, and that one
        // cannot wrap round into it.
        if (__all_sync(WHOLE_WARP, (gain + 1) << header.depth <= UINT64_C(1) << 32))
            return predict_with<int32_t, SUBSET_LOW_RATE_MAX_ORDER>(frame, header, table, tiles,
                                                                    group_samples);
    }
    predict_with<int64_t, SUBSET_LOW_RATE_MAX_ORDER>(frame, header, table, tiles, group_samples);
}

} // namespace decoder
