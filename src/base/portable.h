// What lets one header compile both as C for the host and as CUDA for the device.
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define PORTABLE static __device__ __forceinline__
#define PORTABLE_TABLE static __device__ const
#define UNROLLED _Pragma("unroll") // so that a small array can live in registers
#define ROLLED _Pragma("unroll 1")
#else
#define PORTABLE static inline __attribute__((always_inline))
#define PORTABLE_TABLE static const
#define UNROLLED
#define ROLLED
#endif

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b))) // -1, 0 or 1
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))
#define ROUND_UP(a, b) (DIVIDE_UP(a, b) * (b))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Calls an inline function with `width` as a constant last argument, to get a loop for each.
#define WITH_CONSTANT_WIDTH(width, function, ...)                                                  \
    ((width) == 1   ? function(__VA_ARGS__, 1)                                                     \
     : (width) == 2 ? function(__VA_ARGS__, 2)                                                     \
     : (width) == 3 ? function(__VA_ARGS__, 3)                                                     \
                    : function(__VA_ARGS__, 4))
