// A job is all that a back end knows: segments of PCM in, finished frames and a table of them out.
#pragma once

#include "encode/model/plan.h"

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

    bool pcm_on_device;    // for the GPU back end alone
    bool output_on_device; // likewise; bench_lanes sets it, to time the kernels without PCIe
};

// Gives a segment no frames yet, at the place after those of the segment before it.
static inline struct segment *job_begin_segment(struct job *job, uint32_t index) {
    struct segment *segment = &job->segments[index];
    segment->first_frame = index ? segment[-1].first_frame + segment[-1].frame_count : 0;
    segment->output_offset = index ? segment[-1].output_offset + segment[-1].output_bytes : 0;
    segment->frame_count = 0;
    segment->output_bytes = 0;
    return segment;
}

static inline void job_add_frame(struct job *job, struct segment *segment,
                                 struct frame_entry frame) {
    job->frames[segment->first_frame + segment->frame_count++] = frame;
    segment->output_bytes += frame.bytes;
}
