// Frames on their way through the decoder, a few at a time so that they stay in the cache. Each
// channel has a plane, in which its residual is turned into its samples.
#pragma once

#include "decode/job.h"
#include "decode/subframe.h"

enum { BATCH_MAX_FRAMES = 16, BATCH_MAX_CHANNELS = 32 };

// A subframe as it was parsed.
struct channel {
    // The first `done` are samples, without their wasted bits. The rest are residuals, still folded
    // to unsigned, unless the subframe is constant.
    int32_t *values;
    int64_t *wide; // the side of 32-bit audio has its samples here instead; otherwise NULL
    uint32_t done, count;

    enum subframe_kind kind;
    uint32_t depth, wasted; // the depth leaves out the wasted bits
    uint32_t order, shift;
    int64_t weights[FLAC_MAX_LPC_ORDER]; // the latest sample's first; zero past the order
    bool overflows;                      // a sample does not fit the depth
};

struct batch_frame {
    const struct coded_frame *coded;
    const uint8_t *bytes;
    uint32_t header_bytes, verdict;
    enum stereo_mode mode;
    struct channel *channels;
};

struct batch {
    struct audio_format format;
    uint32_t frame_count;
    struct batch_frame frames[BATCH_MAX_FRAMES];
    struct channel channels[BATCH_MAX_CHANNELS];
};

static inline bool frame_is_wanted(const struct batch_frame *frame) {
    return frame_is_sound(frame->verdict) && frame->coded->kept;
}

// Gives each frame its verdict, and writes its kept samples. All three give the same results.
void decode_batch_plain(struct batch *batch, uint8_t *pcm);
void decode_batch_avx2(struct batch *batch, uint8_t *pcm);
void decode_batch_avx512(struct batch *batch, uint8_t *pcm);
