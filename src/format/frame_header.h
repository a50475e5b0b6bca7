// Reads a frame's header (RFC 9639, section 9.1).
#pragma once

#include "format/frame.h"

struct frame_header {
    struct audio_format format; // a rate or a depth of 0 is as STREAMINFO has it
    enum stereo_mode mode;
    uint32_t samples;
    uint32_t bytes;      // of the header
    bool counts_samples; // `number` is the frame's first sample, and not its place among the frames
    uint64_t number;
};

PORTABLE uint32_t frame_take_big_endian(const uint8_t **next, uint32_t bytes) {
    uint32_t value = 0;
    while (bytes--)
        value = value << 8 | *(*next)++;
    return value;
}

// How many bytes of a frame's number follow its first byte: that byte's leading ones, less one.
PORTABLE uint32_t frame_number_followers(uint32_t first) {
    uint32_t ones = 0;
    while (first << ones & 0x80)
        ones++;
    return ones ? ones - 1 : 0;
}

PORTABLE bool frame_take_number(const uint8_t **next, uint64_t *number) {
    const uint32_t first = *(*next)++, followers = frame_number_followers(first);
    bool is_legal = first < 0x80 || (first >= 0xC0 && first != 0xFF);
    *number = followers ? first & 0x3F >> followers : first;
    for (uint32_t i = 0; i < followers; i++) {
        is_legal &= **next >> 6 == 2;
        *number = *number << 6 | (*(*next)++ & 0x3F);
    }
    return is_legal;
}

PORTABLE uint32_t frame_take_samples(const uint8_t **next, uint32_t code) {
    if (code == BLOCK_IN_ONE_BYTE || code == BLOCK_IN_TWO_BYTES)
        return frame_take_big_endian(next, code == BLOCK_IN_ONE_BYTE ? 1 : 2) + 1;
    return code == 1 ? 192 : code < 8 ? 144u << code : 1u << code;
}

PORTABLE uint32_t frame_take_rate(const uint8_t **next, uint32_t code) {
    if (code < RATE_IN_KHZ)
        return code ? frame_common_rate(code) : 0;
    if (code == RATE_IN_KHZ)
        return frame_take_big_endian(next, 1) * 1000;
    return frame_take_big_endian(next, 2) * (code == RATE_IN_HZ ? 1 : 10);
}

// Whether these bytes could be the start of a frame, though they may be too few to tell.
PORTABLE bool frame_has_sync(const uint8_t *bytes, size_t count) {
    return count && bytes[0] == 0xFF && (count == 1 || bytes[1] >> 1 == 0xF8 >> 1);
}

// False unless the `count` bytes begin with a legal header that has the right CRC.
PORTABLE bool frame_read_header(const uint8_t *bytes, size_t count, struct frame_header *header) {
    enum { FIXED_BYTES = 4, LAST_LAYOUT = 10, RESERVED_DEPTH = 3, FORBIDDEN_RATE = 15 };
    if (count <= FIXED_BYTES || !frame_has_sync(bytes, count))
        return false;
    const uint32_t block_code = bytes[2] >> 4, rate_code = bytes[2] & 15;
    const uint32_t layout = bytes[3] >> 4, depth_code = bytes[3] >> 1 & 7;
    if (!block_code || rate_code == FORBIDDEN_RATE || layout > LAST_LAYOUT ||
        depth_code == RESERVED_DEPTH || bytes[3] & 1)
        return false;
    header->bytes = FIXED_BYTES + 1 + frame_number_followers(bytes[FIXED_BYTES]) +
                    (block_code == BLOCK_IN_ONE_BYTE) + 2 * (block_code == BLOCK_IN_TWO_BYTES) +
                    (rate_code >= RATE_IN_KHZ) + (rate_code > RATE_IN_KHZ) + 1;
    const uint8_t *next = bytes + FIXED_BYTES;
    if (count < header->bytes || !frame_take_number(&next, &header->number))
        return false;
    header->counts_samples = bytes[1] & 1;
    header->samples = frame_take_samples(&next, block_code);
    header->format.sample_rate = frame_take_rate(&next, rate_code);
    header->format.channels = layout < FLAC_MAX_CHANNELS ? layout + 1 : 2;
    header->format.bits = depth_code == 7 ? 32 : 4 * (depth_code + (depth_code && depth_code < 3));
    header->mode = layout < FLAC_MAX_CHANNELS ? STEREO_LEFT_RIGHT : (enum stereo_mode)(layout - 7);
    return header->samples <= FLAC_MAX_BLOCK && frame_crc8(bytes, next) == *next;
}
