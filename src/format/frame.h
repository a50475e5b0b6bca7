// The headers of frames and subframes (RFC 9639, section 9).
#pragma once

#include "base/portable.h"
#include "format/limits.h"

enum stereo_mode {
    STEREO_LEFT_RIGHT, // and any other number of independent channels
    STEREO_LEFT_SIDE,
    STEREO_SIDE_RIGHT,
    STEREO_MID_SIDE,
    STEREO_MODE_COUNT
};

// A predictor's order is added to CODE_FIXED and CODE_LPC.
enum subframe_code { CODE_CONSTANT = 0, CODE_VERBATIM = 1, CODE_FIXED = 8, CODE_LPC = 31 };

enum {
    FRAME_MAX_HEADER_BYTES = 16,
    FRAME_CRC_BYTES = 2,
    SUBFRAME_HEADER_BITS = 8,
    LPC_PRECISION_BITS = 4,
    LPC_SHIFT_BITS = 5,
    RESIDUAL_HEADER_BITS = 6, // the coding method, then four bits of partition order
    RICE_NARROW_FIELD = 4,
    RICE_NARROW_MAX = 14,
    RICE_WIDE_MAX = 30,
};

// The codes below are 0 where the header cannot state the value, and leaves it to STREAMINFO.
PORTABLE uint32_t frame_depth_code(uint32_t bits) {
    switch (bits) {
    case 8:
    case 12:
        return bits / 4 - 1;
    case 16:
    case 20:
    case 24:
        return bits / 4;
    default:
        return bits == 32 ? 7 : 0;
    }
}

enum { RATE_IN_KHZ = 12, RATE_IN_HZ, RATE_IN_TENS };

// The rate of each code from 1 up to RATE_IN_KHZ.
PORTABLE uint32_t frame_common_rate(uint32_t code) {
    const uint32_t common[] = {88200, 176400, 192000, 8000,  16000, 22050,
                               24000, 32000,  44100,  48000, 96000};
    return common[code - 1];
}

PORTABLE uint32_t frame_rate_code(uint32_t rate) {
    UNROLLED
    for (uint32_t code = 1; code < RATE_IN_KHZ; code++)
        if (rate == frame_common_rate(code))
            return code;
    if (rate % 1000 == 0 && rate / 1000 <= UINT8_MAX)
        return RATE_IN_KHZ;
    if (rate <= UINT16_MAX)
        return RATE_IN_HZ;
    return rate % 10 == 0 && rate / 10 <= UINT16_MAX ? RATE_IN_TENS : 0;
}

enum { BLOCK_IN_ONE_BYTE = 6, BLOCK_IN_TWO_BYTES };

PORTABLE uint32_t frame_block_code(uint32_t samples) {
    for (uint32_t doublings = 0; doublings < 8; doublings++) {
        if (samples == 256u << doublings)
            return 8 + doublings;
        if (samples == 576u << doublings && doublings < 4)
            return 2 + doublings;
    }
    return samples == 192 ? 1 : samples <= 256 ? BLOCK_IN_ONE_BYTE : BLOCK_IN_TWO_BYTES;
}

PORTABLE uint32_t frame_block_extra_bytes(uint32_t samples) {
    const uint32_t code = frame_block_code(samples);
    return code == BLOCK_IN_ONE_BYTE ? 1 : code == BLOCK_IN_TWO_BYTES ? 2 : 0;
}

PORTABLE uint8_t *frame_put_big_endian(uint8_t *next, uint32_t value, uint32_t bytes) {
    while (bytes--)
        *next++ = (uint8_t)(value >> 8 * bytes);
    return next;
}

// UTF-8's scheme, stretched to 36 bits.
PORTABLE uint8_t *frame_put_number(uint8_t *next, uint64_t number) {
    if (number < 0x80)
        return frame_put_big_endian(next, (uint32_t)number, 1);
    uint32_t followers = 1;
    while (number >> (5 * followers + 6))
        followers++;
    *next++ = (uint8_t)(0xFF80 >> followers | number >> 6 * followers);
    while (followers--)
        *next++ = (uint8_t)(0x80 | (number >> 6 * followers & 0x3F));
    return next;
}

// x^8 + x^2 + x + 1
PORTABLE uint8_t frame_crc8(const uint8_t *bytes, const uint8_t *end) {
    uint32_t crc = 0;
    while (bytes < end) {
        crc ^= *bytes++;
        for (int bit = 0; bit < 8; bit++)
            crc = crc << 1 ^ (crc & 0x80 ? 0x107 : 0);
    }
    return (uint8_t)crc;
}

// `position` is the frame's first sample. `fixed_block` is the stream's block size, or 0 if that
// varies. Returns the header's length.
PORTABLE uint32_t frame_write_header(uint8_t *header, struct audio_format format,
                                     uint32_t fixed_block, uint64_t position, uint32_t samples,
                                     enum stereo_mode mode) {
    const uint32_t rate = format.sample_rate, rate_code = frame_rate_code(rate);
    const uint32_t layout = mode == STEREO_LEFT_RIGHT ? format.channels - 1 : 7 + (uint32_t)mode;
    uint8_t *next = frame_put_big_endian(header, fixed_block ? 0xFFF8 : 0xFFF9, 2);
    *next++ = (uint8_t)(frame_block_code(samples) << 4 | rate_code);
    *next++ = (uint8_t)(layout << 4 | frame_depth_code(format.bits) << 1);
    next = frame_put_number(next, fixed_block ? position / fixed_block : position);
    next = frame_put_big_endian(next, samples - 1, frame_block_extra_bytes(samples));
    if (rate_code == RATE_IN_KHZ)
        next = frame_put_big_endian(next, rate / 1000, 1);
    else if (rate_code > RATE_IN_KHZ)
        next = frame_put_big_endian(next, rate_code == RATE_IN_HZ ? rate : rate / 10, 2);
    *next = frame_crc8(header, next);
    return (uint32_t)(next + 1 - header);
}

// A frame's CRC-16 is its remainder by x^16 + x^15 + x^2 + 1. This adds one byte to the CRC. It
// needs no table, since each entry would be two shifts of the index and a term for its parity.
PORTABLE uint32_t frame_crc16_add(uint32_t crc, uint32_t byte) {
    const uint32_t top = crc >> 8 ^ byte;
    const uint32_t odd = 0x6996 >> ((top ^ top >> 4) & 15) & 1;
    return (crc << 8 & 0xFFFF) ^ top << 1 ^ top << 2 ^ odd * 0x8003;
}
