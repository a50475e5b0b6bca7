// Every kernel that cuda/ defines, with the constant by which the host launches it.
// tests/gpu/kernel_table.c holds this list against the kernels' source.
#pragma once

#include "gpu/decode_kernels.h"

// A kernel that is compiled in several variants has an entry for each. These lists match the
// macros in cuda/encode/variants.cuh.
#define VARIANTS_TO_ORDER_12(X, id, name)                                                          \
    X(id##_4, name##_4) X(id##_8, name##_8) X(id##_12, name##_12)
#define VARIANTS_BY_ORDER(X, id, name) VARIANTS_TO_ORDER_12(X, id, name) X(id##_32, name##_32)
#define VARIANTS_BY_DEPTH(X, id, name)                                                             \
    X(id##_16, name##_16) X(id##_31, name##_31) X(id##_32, name##_32)

#define GPU_KERNELS(X)                                                                             \
    /* cuda/encode */                                                                              \
    X(KERNEL_UNPACK, unpack)                                                                       \
    X(KERNEL_AUTOCORRELATION_16_12, autocorrelation_16_12)                                         \
    X(KERNEL_AUTOCORRELATION_16_32, autocorrelation_16_32)                                         \
    X(KERNEL_AUTOCORRELATION_26_12, autocorrelation_26_12)                                         \
    X(KERNEL_AUTOCORRELATION_26_32, autocorrelation_26_32)                                         \
    X(KERNEL_AUTOCORRELATION_32_32, autocorrelation_32_32)                                         \
    VARIANTS_BY_ORDER(X, KERNEL_WEIGH, weigh)                                                      \
    X(KERNEL_CHOOSE_PRICED_MODE, choose_priced_mode)                                               \
    VARIANTS_TO_ORDER_12(X, KERNEL_PRICE, price)                                                   \
    X(KERNEL_SPLIT, split)                                                                         \
    X(KERNEL_OPEN_CONTEST, open_contest)                                                           \
    X(KERNEL_CLOSE_CONTEST, close_contest)                                                         \
    VARIANTS_BY_ORDER(X, KERNEL_LPC, lpc)                                                          \
    X(KERNEL_SELECT_SIGNALS, select_signals)                                                       \
    X(KERNEL_GRADIENT_16_12, gradient_16_12)                                                       \
    X(KERNEL_GRADIENT_16_32, gradient_16_32)                                                       \
    X(KERNEL_GRADIENT_31_32, gradient_31_32)                                                       \
    X(KERNEL_GRADIENT_32_32, gradient_32_32)                                                       \
    VARIANTS_BY_ORDER(X, KERNEL_QUANTIZE, quantize)                                                \
    VARIANTS_BY_ORDER(X, KERNEL_REDUCE, reduce)                                                    \
    VARIANTS_BY_ORDER(X, KERNEL_REFIT, refit)                                                      \
    VARIANTS_BY_DEPTH(X, KERNEL_SIFT, sift)                                                        \
    VARIANTS_BY_DEPTH(X, KERNEL_MEASURE, measure)                                                  \
    VARIANTS_BY_DEPTH(X, KERNEL_WRITE_FRAMES, write_frames)                                        \
    X(KERNEL_CRC, crc)                                                                             \
    X(KERNEL_PLACE_FRAMES, place_frames)                                                           \
    X(KERNEL_PACK_FRAMES, pack_frames)                                                             \
    /* cuda/check */                                                                               \
    VARIANTS_BY_DEPTH(X, KERNEL_CHECK_FRAMES, check_frames)                                        \
    DECODE_KERNELS(X)                                                                              \
    /* cuda/pcm */                                                                                 \
    X(KERNEL_IMPORT_CLIPS, import_clips)                                                           \
    X(KERNEL_CHECK_IMPORT, check_import)                                                           \
    X(KERNEL_HASH_CLIPS, hash_clips)

#define KERNEL_ENUMERATOR(id, name) id,
enum gpu_kernel { GPU_KERNELS(KERNEL_ENUMERATOR) GPU_KERNEL_COUNT };

// The kernel's symbol in the module.
static inline const char *gpu_kernel_name(enum gpu_kernel kernel) {
#define KERNEL_NAME(id, name) #name,
    static const char *const names[] = {GPU_KERNELS(KERNEL_NAME)};
    return names[kernel];
}
