#include "cpu/workspace.h"

#include <stdlib.h>

#include "model/split.h"

// Hands out aligned pieces from `*next`.
static void *take(uintptr_t *next, size_t count, size_t size) {
    void *piece = (void *)*next; // NOLINT(performance-no-int-to-ptr)
    *next += ROUND_UP(count * size, 64);
    return piece;
}

// Returns the address after the last piece; from a start of 0, that is the size.
static uintptr_t lay_out(struct workspace *workspace, uintptr_t next) {
    const struct plan *plan = &workspace->plan;
    const size_t order = plan->analysis_order, chunks = DIVIDE_UP(plan->max_block, CHUNK);
    workspace->pitch = chunks * CHUNK + MARGIN;
    workspace->subframes = take(&next, BATCH, sizeof(struct subframe));
    take(&next, MARGIN, sizeof(double));
    workspace->signals = take(&next, BATCH * workspace->pitch, sizeof(double));
    for (int i = 0; i < BATCH; i++)
        workspace->residuals[i] = take(&next, workspace->pitch, sizeof(uint32_t));
    workspace->trial_residual = take(&next, workspace->pitch, sizeof(uint32_t));
    workspace->chunks = take(&next, chunks * CHUNK_ROWS(order) * BATCH, sizeof(double));
    workspace->fit = take(&next, FIT_ROWS(order) * BATCH, sizeof(double));
    workspace->slopes = take(&next, order * BATCH, sizeof(double));
    if (fixed_block_size(plan))
        return next;

    const size_t columns = ROUND_UP(plan->span / plan->min_block, BATCH);
    workspace->span_columns = columns + BATCH; // lanes read on past the last granule
    workspace->span_chunks = take(&next,
                                  plan->signals * CHUNK_ROWS(QUICK_ORDER) *
                                      (plan->min_block / CHUNK) * workspace->span_columns,
                                  sizeof(double));
    workspace->prices =
        take(&next, workspace->span_columns * plan->signals * split_lengths(plan), sizeof(double));
    workspace->paths = take(&next, columns + 1, sizeof(uint64_t));
    return next;
}

bool workspace_prepare(struct workspace *workspace, const struct plan *plan) {
    if (workspace->memory && memcmp(&workspace->plan, plan, sizeof *plan) == 0)
        return true;
    workspace_release(workspace);
    workspace->plan = *plan;
    workspace->pricing = pricing_plan(plan);
    workspace->memory = calloc(lay_out(workspace, 0) + 64, 1);
    lay_out(workspace, ROUND_UP((uintptr_t)workspace->memory, 64));
    return workspace->memory;
}

void workspace_release(struct workspace *workspace) {
    free(workspace->memory);
    workspace->memory = NULL;
}

void clear_chunk(struct columns chunk, uint32_t order) {
    for (size_t row = 0; row < CHUNK_ROWS(order); row++)
        chunk.top[row * chunk.stride] = row == CHUNK_WEIGHT;
}
