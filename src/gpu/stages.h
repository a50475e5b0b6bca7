// The stages that the GPU's time is charged to, with the names that users see in the statistics.
// A stage is a copy, or one or more kernels.
#pragma once

#include "gpu/decode_kernels.h"

#define GPU_STAGES(X)                                                                              \
    X(GPU_STAGE_COPY_IN, "copy in")                                                                \
    X(GPU_STAGE_UNPACK, "unpack")                                                                  \
    X(GPU_STAGE_AUTOCORRELATION, "autocorrelation")                                                \
    X(GPU_STAGE_WEIGH, "weigh")                                                                    \
    X(GPU_STAGE_SPLIT, "split")                                                                    \
    X(GPU_STAGE_CONTESTS, "contests")                                                              \
    X(GPU_STAGE_LPC, "lpc")                                                                        \
    X(GPU_STAGE_QUANTIZE, "quantize")                                                              \
    X(GPU_STAGE_MEASURE, "measure")                                                                \
    X(GPU_STAGE_REDUCE, "reduce")                                                                  \
    X(GPU_STAGE_GRADIENT, "gradient")                                                              \
    X(GPU_STAGE_REFIT, "refit")                                                                    \
    X(GPU_STAGE_SIFT, "sift")                                                                      \
    X(GPU_STAGE_BIT_WRITER, "bit writer")                                                          \
    X(GPU_STAGE_CRC, "crc")                                                                        \
    X(GPU_STAGE_PACK, "pack")                                                                      \
    X(GPU_STAGE_CHECK, "check")                                                                    \
    DECODE_STAGES(X)                                                                               \
    X(GPU_STAGE_COPY_OUT, "copy out")

#define GPU_STAGE_ENUMERATOR(id, name) id,
enum gpu_stage {
    GPU_STAGE_NONE = -1, // the CUDA stream was idle
    GPU_STAGES(GPU_STAGE_ENUMERATOR) GPU_STAGE_COUNT
};

static inline const char *gpu_stage_name(int stage) {
#define GPU_STAGE_NAME(id, name) name,
    static const char *const names[] = {GPU_STAGES(GPU_STAGE_NAME)};
    return names[stage];
}
