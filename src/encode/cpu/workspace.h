// The memory that one thread encodes a plan's blocks in.
#pragma once

#include "encode/cpu/routines.h"

struct workspace {
    struct plan plan, pricing;
    const struct cpu_routines *routines;
    void *memory; // holds all that the pointers below point to

    // For the MAX_LANES subframes that are searched together.
    struct subframe *subframes;
    size_t pitch; // from one signal to the next
    double *signals;
    uint32_t *residuals[MAX_LANES], *trial_residual;
    double *slices, *fit, *gradients;

    // For splitting a span: each signal's slices, and the prices of blocks at each boundary.
    size_t span_columns;
    double *span_slices, *prices;
    uint64_t *paths;
};

// Lays the workspace out for a plan. Before the first call it is all zero but for its routines.
// False if out of memory.
bool workspace_prepare(struct workspace *workspace, const struct plan *plan);
void workspace_release(struct workspace *workspace);

// Makes one column's slice empty, so that it adds nothing to a block.
void clear_slice(struct columns slice, uint32_t order);

// Chooses a span's blocks: path_first_length(paths[i]) becomes the length, in granules, of a block
// that starts at granule i.
void split_span(struct workspace *workspace, const uint8_t *pcm, uint32_t samples);

// Fills the subframes, signals and residuals for blocks of these lengths, back to back in `pcm`.
// Together they have at most MAX_LANES signals.
void search_blocks(struct workspace *workspace, const uint8_t *pcm, const uint32_t *lengths,
                   uint32_t count);
