// How a GPU lays out the part of a job that it encodes at once. Every kernel takes this struct.
//
// Each span has the same number of places for slices and for blocks, so a thread finds its work by
// division. Places past the end of a span's samples, or of its blocks, are empty.
#pragma once

#include "base/thread_group.h"
#include "encode/model/job.h"
#include "encode/model/subframe.h"

struct pass_span {
    uint64_t position;   // in its stream
    uint64_t pcm_offset; // in the pass's PCM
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
    uint32_t starts_job;      // or else its frames follow an earlier pass's
    uint32_t words_per_slice; // for each slice

    const uint8_t *pcm;
    const struct pass_span *spans;
    int32_t *planes;       // see PAIRED_BITS; SLICE words a slice, zero after a span's last sample
    uint8_t *starts_block; // for each slice
    struct pass_block *blocks;

    // A column for each signal of each slice.
    double *slices;
    struct bit_usage *bit_usages;

    // A column for each signal of each block.
    struct subframe *subframes;
    double *prices, *fits, *gradients;
    double *matrices; // MATRIX_SIZE doubles each, for an order that has no kernel of its own

    // Each frame is drafted at its first slice's place, in words whose top bit comes first.
    uint32_t *frame_words;
    uint64_t *output_bytes;     // so far in the job
    uint8_t *output;            // the job's
    struct frame_entry *frames; // one for each place for a block, in host memory
};

enum {
    PAIRED_BITS = 16, // up to this depth, two channels share the words of one plane

    SCAN_GROUP = 1024,
    UNPACKED_PER_GROUP = 16 * SLICE,
};
