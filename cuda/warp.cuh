// What all kernels share: a thread's position in its launch, and sums across a warp's lanes.
#pragma once

#include "base/portable.h"
#include "base/thread_group.h"

#define KERNEL extern "C" __global__ void
#define MEMBER __device__ __forceinline__ // PORTABLE, for a member function

constexpr uint32_t WHOLE_WARP = 0xFFFFFFFF;

PORTABLE uint32_t thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

PORTABLE uint32_t warp_index() {
    return thread_index() / WARP;
}

PORTABLE uint32_t warp_in_group() {
    return threadIdx.x / WARP;
}

PORTABLE uint32_t lane_index() {
    return threadIdx.x % WARP;
}

// Every lane gets `combine` of all lanes' values.
template <typename T, typename Combine> PORTABLE T warp_fold(T value, Combine combine) {
    UNROLLED
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value = combine(value, __shfl_xor_sync(WHOLE_WARP, value, distance));
    return value;
}

template <typename T> PORTABLE T warp_sum(T value) {
    return warp_fold(value, [](T a, T b) { return a + b; });
}

template <typename T> PORTABLE T warp_min(T value) {
    return warp_fold(value, [](T a, T b) { return LESSER(a, b); });
}

// An exclusive prefix sum that continues from `total`: returns `total` plus the earlier lanes'
// values, and adds all lanes' values to `total`.
template <typename T> PORTABLE T warp_prefix_sum(T &total, T value) {
    T through = value;
    UNROLLED
    for (uint32_t distance = 1; distance < WARP; distance *= 2) {
        const T earlier = __shfl_up_sync(WHOLE_WARP, through, distance);
        if (lane_index() >= distance)
            through += earlier;
    }
    const T start = total + through - value;
    total += __shfl_sync(WHOLE_WARP, through, WARP - 1);
    return start;
}
