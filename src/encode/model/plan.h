// A plan is everything that decides a stream's bytes: its format, and what the level and the
// settings come to for that format.
#pragma once

#include "base/failure.h"
#include "format/streaminfo.h"

enum {
    SLICE = 256,             // samples: a block is analysed in slices, each with its own weight
    MAX_SPLIT_LENGTHS = 32,  // block sizes that a variable-block level chooses from
    MAX_SPAN_GRANULES = 320, // at those levels; a granule is min_block samples
    MAX_ORDERS_TRIED = 12,
    MAX_SHORTLISTED = 4,
    MAX_SEARCHED_PARTITION_ORDER = 8,
};

// The highest order whose matrix fits a GPU thread's registers. Slices are weighed, and block
// boundaries chosen, at no higher order than this.
enum { QUICK_ORDER = 12 };

// Every field is a uint32_t, so that plans can be compared with memcmp.
struct plan {
    struct audio_format format;
    uint32_t min_block, max_block; // as in STREAMINFO: equal unless the block size varies
    uint32_t span;     // no frame crosses a multiple of this many samples, so segments start there
    uint32_t cpu_cost; // rough CPU time for a byte of PCM, in percent of the default level's

    uint32_t signals; // the channels, then mid and side where they are tried
    // A stereo mode is dropped if it is priced more than this above the best, in 64ths of a bit a
    // sample.
    uint32_t stereo_slack;

    uint32_t max_order;
    uint32_t analysis_order; // of the matrices: the first of 4, 8, 12 and 32 that holds max_order
    uint32_t use_covariance, use_lattice;    // the methods that LPC predictors come from
    uint32_t precision;                      // of LPC coefficients, or 0 to search for the best
    uint32_t orders_tried, precisions_tried; // each pair is priced from the fit, without samples
    uint32_t shortlisted;                    // the cheapest pairs, which are measured on samples
    uint32_t flip_roundings;    // for those, also try each coefficient rounded the other way
    uint32_t every_fixed_order; // measure all five fixed predictors, not just the likely ones
    uint32_t refits;            // further rounds of the search: see refit.h

    uint32_t min_partition_order, max_partition_order;
    uint32_t exact_sizes; // compare predictors by counted bits rather than by an estimate
    uint32_t limit_min_bitrate;
};

// Refuses settings that fit no format.
bool plan_check_settings(const flacuda_settings *settings, struct failure *failure);

// Refuses a format that FLAC cannot hold, and settings that do not fit this one.
bool plan_make(struct plan *plan, struct audio_format format, const flacuda_settings *settings,
               struct failure *failure);

// Why this format is outside the streamable subset whatever the settings, or NULL.
const char *plan_subset_exception(const struct plan *plan);

// All of STREAMINFO that is known before the first frame.
struct streaminfo plan_streaminfo(const struct plan *plan);

// The most blocks that a span can hold.
#define SPAN_BLOCKS(plan) ((plan)->span / (plan)->min_block)

// The most frames, and the most bytes of frames, that so many samples can become.
uint64_t plan_max_frames(const struct plan *plan, uint64_t samples);
uint64_t plan_max_bytes(const struct plan *plan, uint64_t samples);
