#include "gpu/encode_scratch.h"

#include "base/arena.h"
#include "encode/model/split.h"

static struct pass lay_out(const struct plan *plan, uint32_t spans, size_t pcm_bytes,
                           struct arena *arena) {
    struct pass pass = {
        .plan = *plan,
        .span_count = spans,
        .slices_per_span = DIVIDE_UP(plan->span, SLICE),
        .blocks_per_span = SPAN_BLOCKS(plan),
        .words_per_slice = 4 * (uint32_t)(plan_max_bytes(plan, SLICE) / 16 + 2),
    };
    pass.slice_count = spans * pass.slices_per_span;
    pass.block_count = spans * pass.blocks_per_span;
    const size_t slices = pass.slice_count, order = plan->analysis_order;
    const size_t subframes = (size_t)pass.block_count * plan->signals;

    const size_t planes =
        DIVIDE_UP(plan->format.channels, plan->format.bits <= PAIRED_BITS ? 2 : 1);

    // First, so that it stays put from one pass to the next.
    pass.output_bytes = arena_take(arena, 1, sizeof(uint64_t));
    pass.pcm = pcm_bytes ? arena_take(arena, pcm_bytes, sizeof(uint8_t)) : NULL;
    pass.spans = arena_take(arena, spans, sizeof(struct pass_span));
    pass.planes = arena_take(arena, slices * SLICE * planes, sizeof(int32_t));
    pass.starts_block = arena_take(arena, slices, sizeof(uint8_t));
    pass.blocks = arena_take(arena, pass.block_count, sizeof(struct pass_block));
    pass.slices = arena_take(arena, slices * plan->signals * SLICE_ROWS(order), sizeof(double));
    pass.bit_usages = arena_take(arena, slices * plan->signals, sizeof(struct bit_usage));
    pass.subframes = arena_take(arena, subframes, sizeof(struct subframe));
    pass.prices = arena_take(arena, subframes * split_lengths(plan), sizeof(double));
    pass.fits = arena_take(arena, subframes * FIT_ROWS(order), sizeof(double));
    pass.gradients = arena_take(arena, subframes * order, sizeof(double));
    pass.matrices = arena_take(arena, order == QUICK_ORDER ? 0 : subframes * MATRIX_SIZE(order),
                               sizeof(double));
    pass.frame_words = arena_take(arena, slices * pass.words_per_slice, sizeof(uint32_t));
    pass.hints =
        arena_take(arena, slices * STRIPS_PER_SLICE * plan->format.channels, sizeof(uint32_t));
    return pass;
}

size_t encode_scratch_pcm_bytes(const struct plan *plan, uint32_t spans) {
    return spans * (plan->span * SAMPLE_BYTES(plan->format) + SEGMENT_ALIGNMENT);
}

size_t encode_scratch_bytes(const struct plan *plan, bool with_pcm, uint32_t spans) {
    struct arena arena = {0};
    lay_out(plan, spans, with_pcm ? encode_scratch_pcm_bytes(plan, spans) : 0, &arena);
    return arena.used;
}

uint32_t encode_scratch_span_capacity(const struct plan *plan, bool with_pcm, size_t bytes) {
    // Few enough that a pass's threads can be counted in 32 bits.
    const uint32_t most = (1 << 22) / DIVIDE_UP(plan->span, SLICE);
    uint32_t spans = 0;
    for (uint32_t step = 1 << 21; step; step /= 2)
        if (spans + step <= most && encode_scratch_bytes(plan, with_pcm, spans + step) <= bytes)
            spans += step;
    return spans;
}

struct pass encode_scratch_lay_out(const struct plan *plan, uint32_t spans, size_t pcm_bytes,
                                   CUdeviceptr scratch) {
    struct arena arena = {.base = scratch};
    return lay_out(plan, spans, pcm_bytes, &arena);
}
