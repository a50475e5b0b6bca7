// The decoder's part of kernel_table.h and stages.h.
#pragma once

#define DECODE_KERNELS(X)                                                                          \
    X(KERNEL_LOCATE_SUBFRAMES, locate_subframes)                                                   \
    X(KERNEL_DECODE_FRAMES_30, decode_frames_30)                                                   \
    X(KERNEL_DECODE_FRAMES_32, decode_frames_32)                                                   \
    X(KERNEL_JUDGE_FRAMES, judge_frames)                                                           \
    X(KERNEL_EXPORT_CLIPS, export_clips)

#define DECODE_STAGES(X)                                                                           \
    X(GPU_STAGE_LOCATE, "locate")                                                                  \
    X(GPU_STAGE_DECODE, "decode")                                                                  \
    X(GPU_STAGE_JUDGE, "check crc")                                                                \
    X(GPU_STAGE_EXPORT, "export")
