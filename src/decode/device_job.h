// What the kernels that decode a job are given.
#pragma once

#include "base/thread_group.h"
#include "decode/job.h"
#include "decode/subframe.h"

enum {
    // The kernels load the frames' bytes in aligned lines, as of a cache, of this size.
    FLAC_LINE_BYTES = 64,
    // A longer frame counts as damaged, so that places in bits have room in 32.
    MAX_DEVICE_FRAME_BYTES = 1 << 28,
    // In a group that decodes: a warp that parses, one that predicts, and those that store.
    STORING_WARPS = 4,
    DECODE_THREADS = (2 + STORING_WARPS) * WARP,
    // Up to this depth, a side channel and its sum with another fit 32 bits.
    NARROW_DEPTH = 30,
};

// What each kernel learns of a frame, for the next. Places count bits, from the start of the line
// in which the frame begins.
struct located_frame {
    struct coded_frame coded;
    enum stereo_mode mode;
    uint32_t is_damaged;
    uint32_t bounds[FLAC_MAX_CHANNELS + 1]; // where each subframe starts, and where the last ends
};

struct device_job {
    struct audio_format format;
    uint32_t frame_count;
    const struct coded_frame *frames;
    struct located_frame *located;
    uint32_t *verdicts;
    const uint8_t *flac; // in whole lines
    uint8_t *pcm;
};

// A group that decodes has a lane for each subframe.
#define FRAMES_PER_GROUP(format) (WARP / (format).channels)
