// A segment is consecutive samples of one stream, as PCM and as the frames that hold them. It is
// what back ends work on, and what taps and writers are given.
#pragma once

#include "base/buffer.h"
#include "base/portable.h"

struct frame_entry {
    uint32_t samples, bytes;
};

struct segment {
    uint64_t position; // of its first sample, in its stream
    uint32_t samples;

    // In host memory the PCM is canonical. On the device it is a caller's, laid out as its job
    // says, with `plane_stride` values from one channel to the next if that is planar.
    struct buffer pcm;
    uint64_t plane_stride;
    bool is_exported; // the GPU has also put the PCM into its stream's array on the device

    // The frames lie back to back.
    uint8_t *flac;
    size_t flac_bytes;
    struct frame_entry *frames;
    uint32_t frame_count;
    uint32_t checksum; // the CRC-32 of `flac` as it was verified, if its stream asks for that
};

// The engine's buffers start each segment's PCM at a multiple of this.
enum { SEGMENT_ALIGNMENT = 64 };

// Segments are often a power of two in size. The MD5 lanes walk them in step, and without a gap
// they would all compete for one set of the cache.
enum { SEGMENT_GAP = 5 * SEGMENT_ALIGNMENT };

// A back end may read or write this far past a job's PCM and its output.
enum { JOB_BUFFER_SLACK = 64 };
