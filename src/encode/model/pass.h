// A pass is the part of a job that a GPU encodes at once. This struct points to its tables in
// device memory, and is the argument of each of the encoder's kernels.
//
// Each span has the same number of entries for slices and for blocks, so a thread finds its work by
// division. Entries past the end of a span's samples, or of its blocks, are empty.
#pragma once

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

struct pass {
    struct plan plan;
    uint32_t span_count, slices_per_span, blocks_per_span;
    uint32_t slice_count, block_count;
    uint32_t round;           // of the search: 0, then one for each refit
    uint32_t starts_job;      // false if its frames follow an earlier pass's
    uint32_t words_per_slice; // in frame_words

    const uint8_t *pcm; // where the PCM of the spans is copied to, if it is in host memory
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
    uint64_t *output_bytes;     // written so far in the job
    uint8_t *output;            // the job's
    struct frame_entry *frames; // one for each entry of `blocks`, in host memory
};

enum {
    PAIRED_BITS = 16, // up to this depth, two channels share the words of one plane

    SCAN_GROUP = 1024,               // threads in the one group of place_frames
    UNPACKED_PER_GROUP = 16 * SLICE, // samples
};
