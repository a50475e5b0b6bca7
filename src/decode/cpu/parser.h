// Parses a frame's subframes (RFC 9639, section 9.2). It stops at each run of Rice codes and leaves
// those to its caller, which can then read several frames' runs at once.
#pragma once

#include "decode/cpu/batch.h"
#include "decode/cpu/bit_reader.h"
#include "format/crc.h"

struct parser {
    struct bit_reader bits;
    struct batch_frame *frame;
    struct channel *channel;
    uint32_t channels_begun;
    uint32_t partitions_left, partition_length, parameter_bits;

    // What remains of the partition.
    uint32_t *next, *end;
    uint32_t parameter;
};

// Indexed by order.
static const int64_t fixed_weights[][FLAC_MAX_FIXED_ORDER] = {
    {0}, {1}, {2, -1}, {3, -3, 1}, {4, -6, 4, -1}};

static inline struct parser start_parser(struct batch_frame *frame) {
    return (struct parser){.bits = {frame->bytes, frame->coded->bytes, 8 * frame->header_bytes},
                           .frame = frame};
}

// Each function below that returns a bool returns false once the frame has its verdict.
static inline bool reject_frame(struct parser *parser) {
    parser->frame->verdict = bits_overran(&parser->bits) ? FRAME_IS_CUT : FRAME_IS_DAMAGED;
    return false;
}

static inline bool conclude_frame(struct parser *parser) {
    struct bit_reader *bits = &parser->bits;
    if (bits_take(bits, -bits->position % 8))
        return reject_frame(parser);
    bits->position += 8 * FRAME_CRC_BYTES;
    const uint32_t bytes = (uint32_t)(bits->position / 8);
    if (bits_overran(bits) || crc16(bits->bytes, bytes))
        return reject_frame(parser);
    parser->frame->verdict = bytes;
    return false;
}

static inline void take_plain_samples(struct bit_reader *shared_bits, struct channel *channel) {
    struct bit_reader bits = *shared_bits; // a copy, which stores cannot alias
    const uint32_t count = channel->done, depth = channel->depth;
    if (bits.position + count * depth > 8 * (uint64_t)bits.size)
        bits.position += count * depth;
    else if (channel->wide)
        for (uint32_t i = 0; i < count; i++)
            channel->wide[i] = bits_take_signed(&bits, depth);
    else
        for (uint32_t i = 0; i < count; i++)
            channel->values[i] = (int32_t)bits_take_signed(&bits, depth);
    *shared_bits = bits;
}

static inline bool take_weights(struct parser *parser) {
    struct channel *channel = parser->channel;
    memset(channel->weights, 0, sizeof channel->weights);
    channel->shift = 0;
    if (channel->kind == SUBFRAME_FIXED) {
        memcpy(channel->weights, fixed_weights[channel->order], sizeof fixed_weights[0]);
        return true;
    }
    const uint32_t precision = bits_take(&parser->bits, LPC_PRECISION_BITS) + 1;
    channel->shift = bits_take(&parser->bits, LPC_SHIFT_BITS);
    if (precision > FLAC_MAX_PRECISION || channel->shift > FLAC_MAX_SHIFT)
        return reject_frame(parser);
    for (uint32_t j = 0; j < channel->order; j++)
        channel->weights[j] = bits_take_signed(&parser->bits, precision);
    return true;
}

// The RFC wants a residual in the first partition too, but libFLAC does not.
static inline bool begin_residual(struct parser *parser) {
    const struct channel *channel = parser->channel;
    const uint32_t header = bits_take(&parser->bits, RESIDUAL_HEADER_BITS);
    const uint32_t method = header >> 4, partition_order = header & 15;
    parser->parameter_bits = RICE_NARROW_FIELD + method;
    parser->partitions_left = 1u << partition_order;
    parser->partition_length = channel->count >> partition_order;
    if (method > 1 || channel->count % parser->partitions_left ||
        parser->partition_length < channel->order)
        return reject_frame(parser);
    parser->next = parser->end = (uint32_t *)channel->values + channel->order;
    return true;
}

static inline bool begin_subframe(struct parser *parser, uint32_t frame_depth) {
    const uint32_t index = parser->channels_begun++;
    struct channel *channel = parser->channel = &parser->frame->channels[index];
    const uint32_t header = bits_take(&parser->bits, SUBFRAME_HEADER_BITS);
    channel->kind = subframe_kind_of(header >> 1);
    channel->order = subframe_order_of(header >> 1);
    if (channel->kind == SUBFRAME_RESERVED || channel->order >= channel->count)
        return reject_frame(parser);

    const uint32_t depth = subframe_depth(frame_depth, parser->frame->mode, index);
    const uint64_t wasted = header & 1 ? bits_take_unary(&parser->bits) + 1 : 0;
    if (wasted >= depth)
        return reject_frame(parser);
    channel->wasted = (uint32_t)wasted;
    channel->depth = depth - channel->wasted;
    channel->overflows = false;
    channel->done = channel->kind == SUBFRAME_CONSTANT   ? 1
                    : channel->kind == SUBFRAME_VERBATIM ? channel->count
                                                         : channel->order;
    take_plain_samples(&parser->bits, channel);
    return channel->kind < SUBFRAME_FIXED || (take_weights(parser) && begin_residual(parser));
}

static inline void take_escaped_partition(struct parser *parser) {
    enum { WIDTH_BITS = 5 };
    struct bit_reader bits = parser->bits;
    const uint32_t width = bits_take(&bits, WIDTH_BITS);
    for (uint32_t *next = parser->next, *end = parser->end; next < end; next++) {
        const int32_t residual = width ? (int32_t)bits_take_signed(&bits, width) : 0;
        *next = (uint32_t)residual << 1 ^ (uint32_t)(residual >> 31);
    }
    parser->next = parser->end;
    parser->bits = bits;
}

static inline void begin_partition(struct parser *parser) {
    const struct channel *channel = parser->channel;
    parser->partitions_left--;
    parser->end = (uint32_t *)channel->values + channel->count -
                  parser->partitions_left * parser->partition_length;
    parser->parameter = bits_take(&parser->bits, parser->parameter_bits);
    if (parser->parameter == (1u << parser->parameter_bits) - 1)
        take_escaped_partition(parser);
}

// Parses on until a Rice code is next.
static inline bool seek_codes(struct parser *parser, struct audio_format format) {
    while (!bits_overran(&parser->bits)) {
        if (parser->next != parser->end)
            return true;
        if (parser->partitions_left)
            begin_partition(parser);
        else if (parser->channels_begun == format.channels)
            return conclude_frame(parser);
        else if (!begin_subframe(parser, format.bits))
            return false;
    }
    return reject_frame(parser);
}

// Any one Rice code. A residual must fit 32 bits, and may not be the most negative such number.
static inline bool take_code(struct parser *parser) {
    const uint64_t quotient = bits_take_unary(&parser->bits);
    const uint64_t folded = LESSER(quotient, UINT32_MAX) << parser->parameter |
                            bits_take(&parser->bits, parser->parameter);
    *parser->next++ = (uint32_t)folded;
    return (folded < UINT32_MAX && !bits_overran(&parser->bits)) || reject_frame(parser);
}
