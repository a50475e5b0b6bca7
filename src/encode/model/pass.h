// A pass is the part of a job that a GPU encodes at once. This struct points to its tables in
// device memory, and is the argument of each of the encoder's kernels.
//
// Each span has the same number of entries for slices and for blocks, so a thread finds its work by
// division. Entries past the end of a span's samples, or of its blocks, are empty.
#pragma once

#include <stdalign.h>

#include "base/thread_group.h"
#include "encode/model/job.h"
#include "encode/model/subframe.h"

struct pass_span {
    uint64_t position;  // in its stream
    const uint8_t *pcm; // canonical, on the device
    uint32_t samples;
};

struct pass_block {
    uint32_t first_slice, samples;
    uint32_t bytes;  // of its frame
    uint64_t offset; // of its frame, in the job's output
};

// A hint says where a strip of a subframe's residual starts: its bit in the frame, above the Rice
// parameter that is then in force.
enum { HINTED_STRIP = 16, STRIPS_PER_SLICE = SLICE / HINTED_STRIP, HINT_PARAMETER_BITS = 5 };

// The check's word to the host that a frame is sound, with what it found. See cuda/check/frames.cu.
struct receipt {
    alignas(16) struct frame_entry frame;
    uint32_t start;                       // its first sample, in its span
    uint32_t end;                         // after its last byte, in the job's output
    uint64_t pcm_checksum, flac_checksum; // the first is 0 for PCM that was never on the host
};

struct pass {
    struct plan plan;
    uint32_t span_count, slices_per_span, blocks_per_span;
    uint32_t slice_count, block_count;
    uint32_t round;           // of the search: 0, then one for each refit
    uint32_t starts_job;      // false if its frames follow an earlier pass's
    uint32_t words_per_slice; // in frame_words

    const uint8_t *pcm; // where the PCM of the spans is copied to, or NULL if it is on the device
    const struct pass_span *spans;
    // The samples, one channel after another, or one pair after another (see PAIRED_BITS). Each
    // slice has SLICE words in a plane, which are zero after its span's last sample.
    int32_t *planes;
    uint8_t *starts_block; // for each slice
    struct pass_block *blocks;

    // An entry or a column (see column.h) for each signal of each slice.
    double *slices; // summaries: see covariance.h
    struct bit_usage *bit_usages;

    // An entry or a column for each signal of each block.
    struct subframe *subframes;
    double *prices, *fits, *gradients;
    double *matrices; // MATRIX_SIZE doubles each; unused at QUICK_ORDER

    // Frames are written before their offsets are known, so each starts at its first slice's share
    // of this table, and is then packed into the output. See cuda/encode/frame_words.cuh.
    uint32_t *frame_words;
    uint32_t *hints;        // STRIPS_PER_SLICE for each slice, one stored channel after another
    uint64_t *output_bytes; // written so far in the job
    uint8_t *output;        // the job's, which has JOB_BUFFER_SLACK after its room
    uint64_t output_room;

    // In host memory, for the check.
    const struct pass_span *host_spans; // what `spans` is a copy of
    struct receipt *receipts;           // one for each entry of `blocks`, all zero at first
};

PORTABLE uint32_t *subframe_hints(const struct pass *pass, uint32_t first_slice, uint32_t channel) {
    return pass->hints + ((size_t)channel * pass->slice_count + first_slice) * STRIPS_PER_SLICE;
}

enum {
    PAIRED_BITS = 16, // up to this depth, two channels share the words of one plane

    SCAN_GROUP = 1024,               // threads in the one group of place_frames
    UNPACKED_PER_GROUP = 16 * SLICE, // samples
};
