// A job is all that a back end knows: segments of PCM in, finished frames and a table of them out.
#pragma once

#include "model/plan.h"

// A run of one stream's samples. It starts at a multiple of the plan's span, and ends at one or at
// the end of its stream; where a stream is cut into segments has no effect on its bytes.
struct segment {
    uint64_t position; // of its first sample, in its stream
    size_t pcm_offset; // in the job's PCM; a multiple of SEGMENT_ALIGNMENT
    uint32_t samples;  // at least 1

    // The back end fills these in.
    uint32_t first_frame, frame_count; // in the job's table of frames
    size_t output_offset, output_bytes;
};

enum { SEGMENT_ALIGNMENT = 64 };

struct frame_entry {
    uint32_t samples, bytes;
};

// A back end may read or write this far past the PCM and the output, so buffers must be larger.
enum { JOB_BUFFER_SLACK = 64 };

// The segments may come from any number of streams that share the plan.
struct job {
    struct plan plan;
    struct segment *segments;
    uint32_t segment_count;

    const uint8_t *pcm; // canonical
    size_t pcm_bytes;   // to the end of the last segment
    // Room for the sum of plan_max_bytes over the segments, aligned like one. Their frames are
    // written back to back, in order.
    uint8_t *output;
    struct frame_entry *frames; // room for the sum of plan_max_frames

    bool pcm_on_device, output_on_device; // these two are for the GPU back end alone
};
