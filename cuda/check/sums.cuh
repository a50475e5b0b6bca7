// The CRC-16 and the checksum of some bytes of a buffer, by a warp.
#pragma once

#include "crc16.cuh"
#include "frame_reader.cuh"
#include "pcm/checksum.h"

namespace check {

// The bytes as aligned quads of words, with zeros around them. Zeros change neither a checksum nor
// a CRC that is 0.
struct padded_quads {
    const uint4 *quads;
    uint32_t first_word; // its index in the buffer
    uint32_t start, end; // of the bytes, in the quads
    uint32_t count;

    MEMBER padded_quads(const uint8_t *buffer, size_t offset, uint32_t bytes)
        : quads((const uint4 *)buffer + offset / 16), first_word((uint32_t)(offset / 16 * 4)),
          start(offset % 16), end(start + bytes), count(DIVIDE_UP(end, 16)) {
    }

    MEMBER uint4 padded(uint32_t index, uint4 quad) const {
        if (index > 0 && index < count - 1)
            return quad;
        return {quad.x & mask(16 * index), quad.y & mask(16 * index + 4),
                quad.z & mask(16 * index + 8), quad.w & mask(16 * index + 12)};
    }

    MEMBER uint64_t checksum_of(uint32_t index, uint4 quad) const {
        const uint32_t word = first_word + 4 * index;
        return (uint64_t)quad.x * checksum_weight(word) +
               (uint64_t)quad.y * checksum_weight(word + 1) +
               (uint64_t)quad.z * checksum_weight(word + 2) +
               (uint64_t)quad.w * checksum_weight(word + 3);
    }

  private:
    // The bytes to keep, of the word that starts at byte `place`.
    MEMBER uint32_t mask(uint32_t place) const {
        const auto bytes_before = [=](uint32_t edge) {
            return (uint32_t)((UINT64_C(1) << 8 * LESSER(GREATER(edge, place) - place, 4)) - 1);
        };
        return bytes_before(end) & ~bytes_before(start);
    }
};

PORTABLE uint64_t warp_checksum(const padded_quads &bytes) {
    constexpr int BURST = 4; // loads in flight
    uint64_t sum = 0;
    for (uint32_t first = lane_index(); first < bytes.count; first += BURST * WARP) {
        uint4 quads[BURST];
        UNROLLED
        for (uint32_t i = 0; i < BURST; i++)
            quads[i] = __ldg(bytes.quads + LESSER(first + i * WARP, bytes.count - 1));
        UNROLLED
        for (uint32_t i = 0, index = first; i < BURST; i++, index += WARP)
            sum += bytes.checksum_of(index, bytes.padded(index, quads[i]));
    }
    return warp_sum(sum);
}

// Bytes that end with their own CRC have a CRC of 0. The checksum comes from the same loads, so it
// is that of the very bytes that had it.
PORTABLE bool has_right_crc(const padded_quads &frame, uint64_t &checksum) {
    uint64_t sum = 0;
    const uint32_t crc = warp_crc16(frame.count, [&](uint32_t index) {
        const uint4 quad = frame.padded(index, __ldg(frame.quads + index));
        sum += frame.checksum_of(index, quad);
        return make_uint4(big_endian(quad.x), big_endian(quad.y), big_endian(quad.z),
                          big_endian(quad.w));
    });
    checksum = warp_sum(sum);
    return __shfl_sync(WHOLE_WARP, crc, WARP - 1) == 0;
}

} // namespace check
