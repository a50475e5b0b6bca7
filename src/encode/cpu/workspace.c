#include "encode/cpu/workspace.h"

#include <stdlib.h>

#include "base/arena.h"
#include "encode/model/split.h"

// Returns the size of the tables.
static size_t lay_out(struct workspace *workspace, uintptr_t base) {
    struct arena arena = {.base = base};
    const struct plan *plan = &workspace->plan;
    const size_t order = plan->analysis_order, slices = DIVIDE_UP(plan->max_block, SLICE);
    workspace->pitch = slices * SLICE + MARGIN;
    workspace->subframes = arena_take(&arena, MAX_LANES, sizeof(struct subframe));
    workspace->candidates = arena_take(&arena, MAX_LANES, sizeof(struct candidates));
    arena_take(&arena, MARGIN, sizeof(double));
    workspace->signals = arena_take(&arena, MAX_LANES * workspace->pitch, sizeof(double));
    for (int i = 0; i < MAX_LANES; i++)
        workspace->residuals[i] = arena_take(&arena, workspace->pitch, sizeof(uint32_t));
    workspace->spare_residual = arena_take(&arena, workspace->pitch, sizeof(uint32_t));
    workspace->slices = arena_take(&arena, slices * SLICE_ROWS(order) * MAX_LANES, sizeof(double));
    workspace->fit = arena_take(&arena, FIT_ROWS(plan) * MAX_LANES, sizeof(double));
    workspace->gradients = arena_take(&arena, order * MAX_LANES, sizeof(double));
    if (fixed_block_size(plan))
        return arena.used;

    const size_t columns = ROUND_UP(SPAN_BLOCKS(plan), MAX_LANES);
    workspace->span_columns = columns + MAX_LANES; // lanes read on past the last granule
    workspace->span_slices = arena_take(&arena,
                                        plan->signals * SLICE_ROWS(QUICK_ORDER) *
                                            (plan->min_block / SLICE) * workspace->span_columns,
                                        sizeof(double));
    workspace->prices = arena_take(
        &arena, (size_t)MAX_LANES * plan->format.channels * split_lengths(plan), sizeof(double));
    workspace->paths = arena_take(&arena, columns + 1, sizeof(uint64_t));
    workspace->first_lengths = arena_take(&arena, columns, sizeof(uint8_t));

    const size_t block_subframes = plan->signals * sizeof(struct subframe);
    workspace->kept = arena_take(&arena, SPAN_BLOCKS(plan), sizeof(struct block));
    workspace->kept_subframes = arena_take(&arena, SPAN_BLOCKS(plan), block_subframes);
    workspace->listed = arena_take(&arena, SPAN_BLOCKS(plan), sizeof(struct block));
    workspace->listed_subframes = arena_take(&arena, SPAN_BLOCKS(plan), block_subframes);
    return arena.used;
}

size_t workspace_bytes_for(const struct plan *plan) {
    return lay_out(&(struct workspace){.plan = *plan}, 0) + ARENA_ALIGNMENT;
}

bool workspace_prepare(struct workspace *workspace, const struct plan *plan) {
    if (workspace->memory && memcmp(&workspace->plan, plan, sizeof *plan) == 0)
        return true;
    workspace_release(workspace);
    workspace->plan = *plan;
    workspace->pricing = pricing_plan(plan);
    workspace->memory = calloc(workspace_bytes_for(plan), 1);
    lay_out(workspace, ROUND_UP((uintptr_t)workspace->memory, ARENA_ALIGNMENT));
    return workspace->memory;
}

void workspace_release(struct workspace *workspace) {
    free(workspace->memory);
    workspace->memory = NULL;
}

void clear_slice(struct columns slice, uint32_t order) {
    for (size_t row = 0; row < SLICE_ROWS(order); row++)
        slice.top[row * slice.stride] = row == SLICE_WEIGHT;
}
