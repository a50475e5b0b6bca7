// The memory that one thread encodes a plan's blocks in.
#pragma once

#include "encode/cpu/routines.h"
#include "encode/model/contest.h"

struct workspace {
    struct plan plan, pricing;
    const struct cpu_routines *routines;
    void *memory; // holds all that the pointers below point to

    // For the MAX_LANES subframes that are searched together.
    struct subframe *subframes;
    struct candidates *candidates;
    size_t pitch; // from one signal to the next
    double *signals;
    uint32_t *residuals[MAX_LANES], *spare_residual;
    double *slices, *fit, *gradients;

    // For splitting a span: each signal's slices, and the prices of blocks at MAX_LANES granules.
    size_t span_columns;
    double *span_slices, *prices;
    uint64_t *paths;
    uint8_t *first_lengths; // of each path

    // For a span's contests. Each block has a subframe for each signal.
    struct block *kept, *listed;
    struct subframe *kept_subframes, *listed_subframes;
};

size_t workspace_bytes_for(const struct plan *plan);

// Lays the workspace out for a plan. Before the first call it is all zero but for its routines.
// False if out of memory.
bool workspace_prepare(struct workspace *workspace, const struct plan *plan);
void workspace_release(struct workspace *workspace);

// Makes one column's slice empty, so that it adds nothing to a block.
void clear_slice(struct columns slice, uint32_t order);

// Finds the cheapest path from each granule of a span to its end.
void split_span(struct workspace *workspace, const uint8_t *pcm, uint32_t samples);

// Fills the subframes, signals and residuals for blocks of `pcm` that together have at most
// MAX_LANES signals. The plan is the workspace's, with any effort that is no greater.
void search_blocks(struct workspace *workspace, const struct plan *plan, const uint8_t *pcm,
                   const struct block *blocks, uint32_t count);

// Fills them for one block, from the subframes that an earlier search found.
void recall_block(struct workspace *workspace, const uint8_t *pcm, struct block block,
                  const struct subframe *subframes);

// Fills the kept blocks of a span that starts at `position` in its stream, and their subframes.
void hold_contests(struct workspace *workspace, const uint8_t *pcm, uint64_t position,
                   uint32_t samples);
