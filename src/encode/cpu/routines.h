// The CPU encoder's routines that vectorize. Each is written once, over model/real.h, and compiled
// for every instruction set; all versions give the same results.
//
// Signals are held as doubles, in which every sum of a prediction is exact, even for 33-bit
// samples.
#pragma once

#include "base/isa.h"
#include "encode/model/rounds.h"

enum {
    // Subframes, or slices, are solved this many at a time.
    MAX_LANES = 8,
    // Vectors may reach this many values before and after a signal or a residual, so those exist
    // and are finite. Signals and residuals are aligned to 64 bytes.
    MARGIN = 64,
};
static_assert((int)MAX_LANES >= (int)FLAC_MAX_CHANNELS, "a block's signals are solved together");

// MAX_LANES columns, side by side. See struct column.
struct columns {
    double *top;
    size_t stride;
};

struct cpu_routines {
    // Fills the plan's signals, `pitch` doubles apart, from canonical PCM.
    void (*unpack)(const struct plan *plan, const uint8_t *pcm, uint32_t samples, double *signals,
                   size_t pitch);

    // Writes the summary of up to SLICE samples to one column. weigh_slices completes it.
    struct bit_usage (*summarize_slice)(const double *signal, uint32_t samples, bool starts_block,
                                        uint32_t bits, uint32_t order, struct columns slice);
    // The sums of derivative * sample (see refit.h), for lags 1 to `order`, of a predicted
    // subframe.
    void (*sum_gradient)(const struct subframe *subframe, const double *signal,
                         const uint32_t *residual, uint32_t order, int64_t *sums);

    // The model's solvers, for MAX_LANES columns.
    void (*weigh_slices)(const struct plan *plan, struct columns slice);
    void (*price_blocks)(const struct plan *plan, uint32_t signal, struct columns slice,
                         size_t place_step, const double *samples_left, struct columns prices);
    void (*fit_blocks)(const struct plan *plan, struct subframe *subframes, struct columns fit,
                       struct columns slice, size_t slice_step, uint32_t slices);
    void (*propose)(const struct plan *plan, const struct subframe *subframes,
                    struct candidates *candidates, struct columns fit);
    void (*reduce_fits)(const struct plan *plan, const struct subframe *subframes,
                        struct columns fit);
    void (*propose_refitted)(const struct plan *plan, const struct subframe *subframes,
                             struct candidates *candidates, struct columns fit,
                             struct columns gradients, uint32_t round);

    // Fills `residual` (folded to unsigned, and zero for the warm-up) and `rice`, and returns the
    // subframe's size with this predictor: at least HOPELESS_BITS if it cannot be used.
    uint32_t (*measure)(const struct plan *plan, const struct subframe *subframe,
                        const struct predictor *predictor, const double *signal, uint32_t *residual,
                        struct rice_coding *rice);
    // The same, but in the subframe's own partitions: see can_be_sifted.
    uint32_t (*sift)(const struct subframe *subframe, const struct predictor *predictor,
                     const double *signal, uint32_t *residual);
    // Chooses a subframe's partitions again, and keeps them if they make it smaller.
    void (*repartition)(const struct plan *plan, struct subframe *subframe,
                        const uint32_t *residual);
    // The residual again, for a subframe's own predictor.
    void (*find_residual)(const struct subframe *subframe, const double *signal,
                          uint32_t *residual);

    // Writes a frame from a block's subframes, and returns its length. It may overwrite the 8 bytes
    // after the frame.
    uint32_t (*write_frame)(const struct plan *plan, uint64_t position,
                            const struct subframe *block, const double *signals, size_t pitch,
                            uint32_t *const *residuals, uint8_t *frame);
};

const struct cpu_routines *cpu_routines(enum isa isa);
