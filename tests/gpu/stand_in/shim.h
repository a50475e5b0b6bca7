// What CUDA C++ has built in, for a host compiler: enough to compile our kernels unchanged.
#pragma once

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <type_traits>

#include "system.h"

#include "grid.h"

#define __CUDACC__ 1
#ifndef __global__
#define __global__
#endif
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __forceinline__ __attribute__((unused))
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ static __attribute__((section(SHARED_SECTION)))

#define VECTOR_TYPES(name, type)                                                                   \
    struct alignas(2 * sizeof(type)) name##2 {                                                     \
        type x, y;                                                                                 \
    };                                                                                             \
    struct alignas(4 * sizeof(type)) name##4 {                                                     \
        type x, y, z, w;                                                                           \
    };                                                                                             \
    inline name##2 make_##name##2(type x, type y) {                                                \
        return {x, y};                                                                             \
    }                                                                                              \
    inline name##4 make_##name##4(type x, type y, type z, type w) {                                \
        return {x, y, z, w};                                                                       \
    }
VECTOR_TYPES(int, int)
VECTOR_TYPES(uint, unsigned)
VECTOR_TYPES(float, float)

// ---- Barriers and warp operations

inline void __syncthreads() {
    meet_block(false);
}
inline void __barrier_sync(unsigned) {
    meet_block(false);
}
inline int __syncthreads_or(int vote) {
    return meet_block(vote != 0) != 0;
}
inline void __syncwarp(unsigned mask = ~0U) {
    meet_warp(mask, 0);
}

// `source` counts from the start of the caller's group of `width` lanes. Outside it, a lane keeps
// its own value.
template <class T> T shuffle(unsigned mask, T value, int source, int width) {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= sizeof(uint64_t));
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    const WarpMeeting &meeting = meet_warp(mask, bits);
    if (source >= 0 && source < width)
        memcpy(&value, &meeting.values[(threadIdx.x % warpSize & -width) + source], sizeof value);
    return value;
}
inline int lane_within(int width) {
    return static_cast<int>(threadIdx.x) & (width - 1);
}
template <class T> T __shfl_sync(unsigned mask, T value, int source, int width = warpSize) {
    return shuffle(mask, value, source & (width - 1), width);
}
template <class T> T __shfl_up_sync(unsigned mask, T value, int delta, int width = warpSize) {
    return shuffle(mask, value, lane_within(width) - delta, width);
}
template <class T> T __shfl_down_sync(unsigned mask, T value, int delta, int width = warpSize) {
    return shuffle(mask, value, lane_within(width) + delta, width);
}
template <class T> T __shfl_xor_sync(unsigned mask, T value, int flip, int width = warpSize) {
    // Unlike the others, this one may read from an earlier group.
    const int source = lane_within(warpSize) ^ flip;
    const bool in_reach = source <= (lane_within(warpSize) | (width - 1));
    return shuffle(mask, value, in_reach ? source : -1, warpSize);
}

inline unsigned __ballot_sync(unsigned mask, int vote) {
    const WarpMeeting &meeting = meet_warp(mask, vote != 0);
    unsigned votes = 0;
    for (int lane = 0; lane < warpSize; lane++)
        votes |= static_cast<unsigned>(meeting.values[lane] & 1) << lane;
    return votes & meeting.present;
}
inline int __any_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, vote) != 0;
}
inline int __all_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, !vote) == 0;
}

// ---- Arithmetic

template <class A, class B> std::common_type_t<A, B> min(A a, B b) {
    const std::common_type_t<A, B> x = a, y = b;
    return y < x ? y : x;
}
template <class A, class B> std::common_type_t<A, B> max(A a, B b) {
    const std::common_type_t<A, B> x = a, y = b;
    return y > x ? y : x;
}

inline int __clz(unsigned x) {
    return x ? __builtin_clz(x) : 32;
}
inline int __clzll(unsigned long long x) {
    return x ? __builtin_clzll(x) : 64;
}
inline int __ffs(unsigned x) {
    return __builtin_ffs(static_cast<int>(x));
}
inline int __popc(unsigned x) {
    return __builtin_popcount(x);
}
inline unsigned __brev(unsigned x) {
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; bit++)
        reversed |= (x >> bit & 1) << (31 - bit);
    return reversed;
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return (uint64_t{high} << 32 | low) << (shift & 31) >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return (uint64_t{high} << 32 | low) >> (shift & 31);
}
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return (uint64_t{high} << 32 | low) << min(shift, 32U) >> 32;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return (uint64_t{high} << 32 | low) >> min(shift, 32U);
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= ((uint64_t{high} << 32 | low) >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i;
    return result;
}

// ---- Memory. Threads switch only at barriers, so every update is atomic.

template <class T> T __ldg(const T *address) {
    return *address;
}

#define ATOMIC(name, update)                                                                       \
    template <class T> T name(T *address, std::common_type_t<T> value) {                           \
        const T old = *address;                                                                    \
        *address = (update);                                                                       \
        return old;                                                                                \
    }
ATOMIC(atomicAdd, old + value)
ATOMIC(atomicOr, old | value)
ATOMIC(atomicXor, old ^ value)
ATOMIC(atomicMin, min(old, value))
ATOMIC(atomicMax, max(old, value))

inline int __dp2a_lo(int halves, int bytes, int sum) {
    return sum + int16_t(halves) * int8_t(bytes) + (halves >> 16) * int8_t(bytes >> 8);
}
