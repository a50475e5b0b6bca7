// A pass is the part of a job that a GPU encodes at once. This struct points to its tables in
// device memory, and is the argument of each of the encoder's kernels.
//
// Each span has the same number of entries for slices and for blocks, so a thread finds its span by
// division. The entries that a span does not need have no samples.
#pragma once

#include <stdalign.h>

#include "base/thread_group.h"
#include "encode/model/contest.h"
#include "encode/model/job.h"
#include "encode/model/rounds.h"

struct pass_span {
    uint64_t position;  // in its stream
    const uint8_t *pcm; // canonical, on the device
    uint32_t samples;
};

// Where block sizes vary: how a span's contests stand.
struct span_state {
    uint32_t priced_mode; // the stereo mode that its blocks are priced in
    uint32_t listed;      // blocks, in this contest
    uint32_t first_trial; // the trial of the first of them
};

// A block that is being searched.
struct trial {
    uint32_t first_sample; // in the planes
    uint32_t samples;
    uint32_t first_slice;
};

struct pass_slice {
    uint32_t first_sample; // in the planes
    uint16_t samples, starts_block;
};

// A hint says where a strip of a subframe's residual starts: its bit in the frame, above the Rice
// parameter that is then in force.
enum { HINTED_STRIP = 16, HINT_PARAMETER_BITS = 5 };
static_assert(BOUNDARY_STEP % (int)HINTED_STRIP == 0, "blocks share no hint");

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
    uint32_t span_pitch; // in the planes: the plan's span, rounded up to whole slices
    uint32_t slice_count, block_count;
    uint32_t words_per_span, words_per_strip; // in frame_words
    uint32_t starts_job;                      // false if its frames follow an earlier pass's
    uint32_t round;                           // of the search
    struct contest contest;

    const uint8_t *pcm; // where the PCM of the spans is copied to, or NULL if it is on the device
    const struct pass_span *spans;
    // The samples, one channel after another, or one pair after another (see PAIRED_BITS). A span's
    // last slice ends in zeros.
    int32_t *planes;

    // The blocks that become frames, and a subframe for each signal of each.
    struct block *blocks;
    struct subframe *subframes;

    // Where block sizes vary. The last three have a place for each granule of each span.
    struct span_state *span_states;
    double *prices;         // a column (see column.h) for each channel
    uint8_t *first_lengths; // of the cheapest path from there
    struct block *listed;

    // The blocks that are being searched, with no gaps between them, and their slices.
    uint32_t *trial_count;
    struct trial *trials;
    struct pass_slice *slice_places;

    // An entry or a column for each signal of each slice.
    double *slices; // summaries: see covariance.h
    struct bit_usage *bit_usages;

    // An entry or a column for each signal of each trial.
    struct subframe *trial_subframes; // `subframes` itself, if the block size is fixed
    struct candidates *candidates;
    double *fits, *gradients;
    // Those that this round searches, so that no lane idles on the others, and a count for each
    // round.
    uint32_t *searched, *searched_counts;

    // Frames are written before their offsets are known, so each starts at its own share of this
    // table, and is then packed into the output. See cuda/encode/frame_words.cuh.
    uint32_t *frame_words;
    uint64_t *offsets;      // of each block's frame, in the job's output
    uint32_t *hints;        // one for each strip of the planes, one stored channel after another
    uint64_t *output_bytes; // written so far in the job
    uint8_t *output;        // the job's, which has JOB_BUFFER_SLACK after its room
    uint64_t output_room;

    // In host memory, for the check.
    const struct pass_span *host_spans; // what `spans` is a copy of
    struct receipt *receipts;           // one for each entry of `blocks`, all zero at first
};

PORTABLE size_t plane_samples(const struct pass *pass) {
    return (size_t)pass->span_count * pass->span_pitch;
}

// `first_sample` is the block's, in the planes.
PORTABLE uint32_t *subframe_hints(const struct pass *pass, uint32_t first_sample,
                                  uint32_t channel) {
    return pass->hints + (channel * plane_samples(pass) + first_sample) / HINTED_STRIP;
}

enum {
    PAIRED_BITS = 16,     // up to this depth, two channels share the words of one plane
    WORDS_PER_FRAME = 16, // in frame_words, for all but its samples

    SCAN_GROUP = 1024,               // threads in the one group of place_frames
    UNPACKED_PER_GROUP = 16 * SLICE, // samples
};
