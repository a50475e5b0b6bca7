// The CPU's bit writer: a frame's bits, most significant first.
#pragma once

#include "encode/model/rice.h"
#include "format/crc.h"

// Between calls, the low `count` bits of `bits` are an unfinished byte, already stored at `next`.
struct bit_writer {
    uint8_t *next;
    uint64_t bits;
    uint64_t count;
};

enum { MAX_PUT_BITS = 56 };
static_assert(MAX_PUT_BITS + 7 < 64, "a value fits beside an unfinished byte");

// Always stores 8 bytes at `next`, which spares a branch.
PORTABLE void put_bits(struct bit_writer *out, uint64_t value, uint64_t width) {
    assert(out->count < 8);
    assert(width >= 1 && width <= MAX_PUT_BITS && value >> width == 0);
    out->bits = out->bits << width | value;
    out->count += width;
    const uint64_t bytes = __builtin_bswap64(out->bits << (64 - out->count));
    memcpy(out->next, &bytes, sizeof bytes);
    out->next += out->count / 8;
    out->count %= 8;
}

PORTABLE void put_signed(struct bit_writer *out, int64_t value, uint32_t width) {
    assert(value >> (width - 1) == 0 || value >> (width - 1) == -1);
    put_bits(out, (uint64_t)value & ((UINT64_C(1) << width) - 1), width);
}

PORTABLE void put_rice(struct bit_writer *out, uint32_t folded, uint32_t parameter) {
    enum { ZEROS = 24 }; // a long quotient goes out so many at a time
    static_assert(MAX_PUT_BITS - ZEROS > RICE_WIDE_MAX, "what is left holds rice_code");
    uint64_t width = rice_width(folded, parameter);
    for (; width > MAX_PUT_BITS; width -= ZEROS)
        put_bits(out, 0, ZEROS);
    put_bits(out, rice_code(folded, parameter), width);
}

// Puts two codes at a time where they fit, which halves the stores.
PORTABLE void put_partition(struct bit_writer *out, const uint32_t *folded, const uint32_t *end,
                            uint32_t parameter) {
    for (; folded + 1 < end; folded += 2) {
        const uint64_t second = rice_width(folded[1], parameter);
        const uint64_t both = rice_width(folded[0], parameter) + second;
        if (__builtin_expect(both <= MAX_PUT_BITS, true)) {
            put_bits(out,
                     (uint64_t)rice_code(folded[0], parameter) << second |
                         rice_code(folded[1], parameter),
                     both);
        } else {
            put_rice(out, folded[0], parameter);
            put_rice(out, folded[1], parameter);
        }
    }
    if (folded < end)
        put_rice(out, *folded, parameter);
}

PORTABLE void put_subframe(struct bit_writer *out, const struct subframe *subframe,
                           const double *signal, const uint32_t *residual) {
    put_bits(out, subframe_header(subframe), SUBFRAME_HEADER_BITS);
    if (subframe->wasted)
        put_bits(out, 1, subframe->wasted);
    for (uint32_t t = 0, end = subframe_plain_samples(subframe); t < end; t++)
        put_signed(out, (int64_t)signal[t], subframe->bits);
    if (subframe->form != FORM_PREDICTED)
        return;

    const struct predictor *predictor = &subframe->predictor;
    if (predictor->precision) {
        put_bits(out, predictor->precision - 1u, LPC_PRECISION_BITS);
        put_bits(out, predictor->shift, LPC_SHIFT_BITS);
        for (uint32_t k = 0; k < predictor->order; k++)
            put_signed(out, predictor->coefficients[k], predictor->precision);
    }
    const struct rice_coding *rice = &subframe->rice;
    const size_t length = subframe->samples >> rice->partition_order;
    put_bits(out, residual_header(rice), RESIDUAL_HEADER_BITS);
    for (size_t i = 0; i < 1u << rice->partition_order; i++) {
        put_bits(out, rice->parameters[i], rice->field_bits);
        put_partition(out, residual + (i ? i * length : predictor->order),
                      residual + (i + 1) * length, rice->parameters[i]);
    }
}

static uint32_t write_frame(const struct plan *plan, uint64_t position,
                            const struct subframe *block, const double *signals, size_t pitch,
                            uint32_t *const *residuals, uint8_t *frame) {
    const enum stereo_mode mode = select_stereo_mode(plan, block);
    struct bit_writer out = {frame, 0, 0};
    out.next += frame_write_header(frame, plan->format, fixed_block_size(plan), position,
                                   block->samples, mode);
    for (uint32_t channel = 0; channel < plan->format.channels; channel++) {
        const uint32_t signal = stored_signal(mode, channel);
        put_subframe(&out, &block[signal], signals + signal * pitch, residuals[signal]);
    }
    if (out.count)
        put_bits(&out, 0, 8 - out.count);
    put_bits(&out, crc16(frame, (size_t)(out.next - frame)), 8 * FRAME_CRC_BYTES);
    return (uint32_t)(out.next - frame);
}
