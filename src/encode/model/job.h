// All that a back end knows of a job to encode: segments of PCM in, their frames out.
#pragma once

#include "encode/model/plan.h"
#include "pcm/device_clip.h"
#include "pcm/segment.h"

// The segments may come from any number of streams that share the plan. Each starts at a multiple
// of the plan's span, and ends at one or at the end of its stream, so where a stream is cut into
// segments has no effect on its bytes. A segment may be empty.
struct encode_job {
    struct plan plan;
    struct segment *segments;
    uint32_t segment_count;

    // The segments' PCM is all in one host buffer, in order, or all on the device in this layout.
    struct clip_layout device_layout;
    bool has_misfit; // set by the GPU: a value on the device was NaN or did not fit the depth

    // Room for the sum of plan_max_bytes over the segments, aligned like one, and for the sum of
    // plan_max_frames. Only a benchmark leaves the output on the device.
    struct buffer output;
    struct frame_entry *frames;
};

// Gives a segment no frames yet, at the place after those of the segment before it.
static inline struct segment *job_begin_segment(struct encode_job *job, uint32_t index) {
    struct segment *segment = &job->segments[index];
    segment->frames = index ? segment[-1].frames + segment[-1].frame_count : job->frames;
    segment->flac = index ? segment[-1].flac + segment[-1].flac_bytes : job->output.bytes;
    segment->frame_count = 0;
    segment->flac_bytes = 0;
    return segment;
}

static inline void segment_add_frame(struct segment *segment, struct frame_entry frame) {
    segment->frames[segment->frame_count++] = frame;
    segment->flac_bytes += frame.bytes;
}
