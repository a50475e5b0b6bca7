// All that a back end knows of a job to decode: frames in, PCM and a verdict on each frame out.
#pragma once

#include "base/buffer.h"
#include "base/portable.h"
#include "pcm/device_clip.h"

// Bytes that are thought to begin with a frame. frame_read_header has accepted its header, which
// has the job's channels and depth; nothing else about it is known.
struct coded_frame {
    uint32_t offset, bytes; // in the job's `flac`: the frame may end sooner, but not later
    uint32_t samples;       // as its header states
    uint32_t skipped, kept; // of those: the caller wants `kept`, after the first `skipped`
    uint32_t pcm_offset;    // in the job's `pcm`, of the first sample that is kept
};

// A verdict is the length of a sound frame, in bytes, or one of these.
enum { FRAME_IS_DAMAGED = 0, FRAME_IS_CUT = 1 }; // cut: it needs more bytes than it was given

static inline bool frame_is_sound(uint32_t verdict) {
    return verdict > FRAME_IS_CUT;
}

// Decoded PCM that the GPU is also to put into a caller's array in device memory.
struct exported_range {
    uint32_t pcm_offset, samples;
    uint8_t *array; // where the first sample goes
    uint64_t plane_stride;
};

// A frame is sound if its syntax is RFC 9639's, its padding is zero, its CRC-16 is right, and, in
// exact arithmetic, each of its samples fits the depth. Where none of its samples is kept, they are
// not worked out, and so not checked. Every back end finds the same frames sound, but only the CPU
// tells a cut frame from a damaged one. An unsound frame leaves anything in its part of `pcm`.
// One liberty is allowed, as libFLAC allows it: the first of several partitions may be empty.
struct decode_job {
    struct audio_format format;
    const struct coded_frame *frames;
    uint32_t *verdicts; // one for each frame
    uint32_t frame_count;

    // Nothing past `flac_bytes` may be read, and nothing but the kept samples may be written.
    // Only a benchmark has either buffer on the device.
    struct buffer flac, pcm; // the PCM is canonical
    size_t flac_bytes, pcm_bytes;

    // For the GPU alone.
    const struct exported_range *exports;
    uint32_t export_count;
    struct clip_layout export_layout;
};
