// A plan is everything that decides a stream's bytes: its format, and what the level and the
// settings come to for that format.
#pragma once

#include "base/failure.h"
#include "format/streaminfo.h"

enum {
    SLICE = 256,             // samples: a block is analysed in slices, each with its own weight
    MAX_SPLIT_LENGTHS = 128, // block sizes that a variable-block level prices
    MAX_SPAN_GRANULES = 704, // at those levels; a granule is min_block samples
    MAX_ORDERS_TRIED = 6,
    MAX_SHORTLISTED = 8,
    MAX_REFITS = 10,
    MAX_NUDGES = 10,
    MAX_SEARCHED_PARTITION_ORDER = 8,
};

// The highest order whose matrix fits a GPU thread's registers. Slices are weighed, and block
// boundaries chosen, at no higher order than this.
enum { QUICK_ORDER = 12 };

// A slice with wider samples is analysed shifted down, so that its lag sums fit 64 bits.
enum { ANALYSIS_BITS = 27 };

// How hard a subframe is searched.
struct effort {
    // A stereo mode is dropped if it is priced more than this above the best, in 64ths of a bit a
    // sample.
    uint32_t stereo_slack;
    uint32_t orders_tried, precisions_tried; // each pair is priced from the fit, without samples
    uint32_t shortlisted;                    // the cheapest pairs, which are measured on samples
    // A size this far below its price, in the same unit, or twice as far above, has every fixed
    // predictor and every signal measured.
    uint32_t trusted_miss;
    uint32_t exact_sizes;       // compare predictors by counted bits rather than by an estimate
    uint32_t refits;            // further rounds of the search: see refit.h
    uint32_t shifts_tried;      // priced in each
    uint32_t refit_shortlisted; // sifted in each
    uint32_t flipping_refits;   // the last so many try flipped roundings in place of shifts
};

// Every field is a uint32_t, so that plans can be compared with memcmp.
struct plan {
    struct audio_format format;
    uint32_t min_block, max_block; // as in STREAMINFO: equal unless the block size varies
    uint32_t span;     // no frame crosses a multiple of this many samples, so segments start there
    uint32_t cpu_cost; // rough CPU time for a byte of PCM, in percent of the default level's

    // Where block sizes vary: see contest.h.
    uint32_t grid_block; // the size that a level with fixed blocks would take
    uint32_t nudges;     // how many ways the boundaries are moved

    uint32_t signals; // the channels, then mid and side where they are tried
    uint32_t stereo;  // the setting

    uint32_t max_order;
    uint32_t analysis_order; // of the matrices: the first of 4, 8, 12 and 32 that holds max_order
    uint32_t use_covariance, use_lattice; // the methods that LPC predictors come from
    uint32_t precision;                   // of LPC coefficients, or 0 to search for the best

    uint32_t min_partition_order, max_partition_order;
    uint32_t limit_min_bitrate;
    struct effort effort;
};

// Refuses settings that fit no format.
bool plan_check_settings(const flacuda_settings *settings, struct failure *failure);

// Refuses a format that FLAC cannot hold, and settings that do not fit this one.
bool plan_make(struct plan *plan, struct audio_format format, const flacuda_settings *settings,
               struct failure *failure);

// The same plan, searched as hard as `level` would.
struct plan plan_with_effort_of(const struct plan *plan, int level);

// Why this format is outside the streamable subset whatever the settings, or NULL.
const char *plan_subset_exception(const struct plan *plan);

// All of STREAMINFO that is known before the first frame.
struct streaminfo plan_streaminfo(const struct plan *plan);

// The most blocks that a span can hold.
#define SPAN_BLOCKS(plan) ((plan)->span / (plan)->min_block)

// The most bits that a sample takes in a frame.
uint32_t plan_max_sample_bits(const struct plan *plan);

// The most frames, and the most bytes of frames, that so many samples can become.
uint64_t plan_max_frames(const struct plan *plan, uint64_t samples);
uint64_t plan_max_bytes(const struct plan *plan, uint64_t samples);
