// A plan is everything that decides a stream's bytes: its format, and what the level and the
// settings come to for that format.
#pragma once

#include "base/failure.h"
#include "format/streaminfo.h"

enum {
    SLICE = 256,             // samples that share one weight in a fit
    MAX_SPLIT_LENGTHS = 32,  // block sizes that a variable-block level chooses from
    MAX_SPAN_GRANULES = 320, // of min_block samples, at those levels
    MAX_ORDERS_TRIED = 12,
    MAX_SHORTLISTED = 4,
    MAX_SEARCHED_PARTITION_ORDER = 8,
};

// Slices are weighed, and blocks priced, at no higher order than this: its matrix fits a GPU
// thread's registers.
enum { QUICK_ORDER = 12 };

// Every field is a uint32_t, so that plans can be compared with memcmp.
struct plan {
    struct audio_format format;
    uint32_t min_block, max_block; // as in STREAMINFO: equal unless the block size varies
    uint32_t span;     // no frame crosses a multiple of this many samples, so segments start there
    uint32_t cpu_cost; // rough CPU time for a byte of PCM, in percent of the default level's

    uint32_t signals;      // the channels, then mid and side where they are tried
    uint32_t stereo_slack; // a mode that looks this many 64ths of a bit a sample worse is dropped

    uint32_t max_order;
    uint32_t analysis_order; // the first of 4, 8, 12 and 32 that holds max_order
    uint32_t use_covariance, use_lattice;
    uint32_t precision;                      // 0: searched
    uint32_t orders_tried, precisions_tried; // priced from the covariance alone
    uint32_t shortlisted;                    // the cheapest of those, measured on the samples
    uint32_t flip_roundings;                 // search around each pick's rounded coefficients
    uint32_t every_fixed_order;              // measure all five, not just those that look close
    uint32_t refits;

    uint32_t min_partition_order, max_partition_order;
    uint32_t exact_sizes; // compare predictors by counted bits rather than by an estimate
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
