// A frame's CRC-16, by a warp.
//
// The CRC's polynomial is (x + 1)(x^15 + x + 1). The remainder by the first factor is a parity, and
// the second is so sparse that a remainder by it takes a few shifts; together they give the CRC.
#pragma once

#include "warp.cuh"

// Shortens a polynomial by 14 bits and keeps its remainder, since x^15 = x + 1 modulo that factor.
static __host__ __device__ constexpr uint32_t fold_bits(uint32_t polynomial) {
    return (polynomial & 0x7FFF) ^ polynomial >> 15 ^ polynomial >> 15 << 1;
}

static __host__ __device__ constexpr uint32_t power_of_x(int exponent) {
    uint32_t power = 1;
    while (exponent--)
        power = fold_bits(power << 1);
    return power;
}

// Multiplies a polynomial of up to 18 bits by x^EXPONENT, and shortens it to 18 bits again.
template <int EXPONENT> PORTABLE uint32_t shifted(uint32_t polynomial) {
    constexpr uint32_t FACTOR = power_of_x(EXPONENT);
    uint32_t product = 0;
    UNROLLED
    for (int bit = 0; bit < 15; bit++)
        if (FACTOR >> bit & 1)
            product ^= polynomial << bit;
    return fold_bits(product);
}

// Joins the remainders of each 2 * DISTANCE neighbouring lanes, in the last of them.
template <int DISTANCE> PORTABLE uint32_t join_lanes(uint32_t remainder) {
    if constexpr (DISTANCE > 1)
        remainder = join_lanes<DISTANCE / 2>(remainder);
    return remainder ^ shifted<128 * DISTANCE>(__shfl_up_sync(WHOLE_WARP, remainder, DISTANCE));
}

// The last lane gets the CRC of so many quads of words. `load(index)` gives one, with each word's
// first bit as its most significant.
template <class Load> PORTABLE uint32_t warp_crc16(uint32_t quads, Load load) {
    // Lanes take turns at the quads, starting so that the last quad falls to the last lane.
    uint32_t remainder = 0, parity = 0;
    for (uint32_t quad = (quads + lane_index()) % WARP; quad < quads; quad += WARP) {
        const uint4 got = load(quad);
        remainder = shifted<128 * (WARP - 1) + 32>(remainder) ^ fold_bits(got.x);
        remainder = shifted<32>(remainder) ^ fold_bits(got.y);
        remainder = shifted<32>(remainder) ^ fold_bits(got.z);
        remainder = shifted<32>(remainder) ^ fold_bits(got.w);
        parity ^= got.x ^ got.y ^ got.z ^ got.w;
    }
    remainder = fold_bits(shifted<16>(join_lanes<WARP / 2>(remainder)));
    parity = __popc(__ballot_sync(WHOLE_WARP, __popc(parity) % 2));
    // Adding x^15 + x + 1 keeps that remainder and flips the parity.
    return (parity + __popc(remainder)) % 2 ? remainder ^ 0x8003 : remainder;
}
