#include "gpu/encode_scratch.h"

#include "base/arena.h"
#include "encode/model/split.h"

static struct pass count_entries(const struct plan *plan, uint32_t spans) {
    const uint32_t pitch = ROUND_UP(plan->span, SLICE);
    const uint32_t strip_bits = HINTED_STRIP * plan_max_sample_bits(plan);
    struct pass pass = {
        .plan = *plan,
        .span_count = spans,
        .span_pitch = pitch,
        // A block whose boundaries were nudged may end in a part of a slice.
        .slices_per_span = pitch / SLICE + (plan->nudges ? SPAN_BLOCKS(plan) : 0),
        .blocks_per_span = SPAN_BLOCKS(plan),
        .words_per_strip = 4 * DIVIDE_UP(strip_bits, 128), // whole quads
    };
    pass.slice_count = spans * pass.slices_per_span;
    pass.block_count = spans * pass.blocks_per_span;
    pass.words_per_span = DIVIDE_UP(plan->span, HINTED_STRIP) * pass.words_per_strip +
                          pass.blocks_per_span * WORDS_PER_FRAME;
    return pass;
}

static void lay_out_search(struct pass *pass, struct arena *arena) {
    const struct plan *plan = &pass->plan;
    const size_t order = plan->analysis_order, trials = pass->block_count;
    const size_t subframes = trials * plan->signals;
    const size_t slices = (size_t)pass->slice_count * plan->signals;
    pass->trial_count = arena_take(arena, 1, sizeof(uint32_t));
    pass->trials = arena_take(arena, trials, sizeof(struct trial));
    pass->slice_places = arena_take(arena, pass->slice_count, sizeof(struct pass_slice));
    pass->slices = arena_take(arena, slices * SLICE_ROWS(order), sizeof(double));
    pass->bit_usages = arena_take(arena, slices, sizeof(struct bit_usage));
    pass->candidates = arena_take(arena, subframes, sizeof(struct candidates));
    pass->fits = arena_take(arena, subframes * FIT_ROWS(plan), sizeof(double));
    pass->gradients = arena_take(arena, subframes * order, sizeof(double));
    pass->searched = arena_take(arena, subframes, sizeof(uint32_t));
    pass->searched_counts = arena_take(arena, MAX_ROUNDS, sizeof(uint32_t));
    pass->trial_subframes = pass->subframes;
    if (fixed_block_size(plan))
        return;
    pass->trial_subframes = arena_take(arena, subframes, sizeof(struct subframe));
    pass->span_states = arena_take(arena, pass->span_count, sizeof(struct span_state));
    pass->prices =
        arena_take(arena, trials * plan->format.channels * split_lengths(plan), sizeof(double));
    pass->first_lengths = arena_take(arena, trials, sizeof(uint8_t));
    pass->listed = arena_take(arena, trials, sizeof(struct block));
}

static struct pass lay_out(const struct plan *plan, uint32_t spans, size_t pcm_bytes,
                           struct arena *arena) {
    struct pass pass = count_entries(plan, spans);
    const size_t channels = plan->format.channels, blocks = pass.block_count;
    const size_t planes = DIVIDE_UP(channels, plan->format.bits <= PAIRED_BITS ? 2 : 1);

    // First, so that it stays put from one pass to the next.
    pass.output_bytes = arena_take(arena, 1, sizeof(uint64_t));
    pass.pcm = pcm_bytes ? arena_take(arena, pcm_bytes, sizeof(uint8_t)) : NULL;
    pass.spans = arena_take(arena, spans, sizeof(struct pass_span));
    pass.planes = arena_take(arena, planes * plane_samples(&pass), sizeof(int32_t));
    pass.blocks = arena_take(arena, blocks, sizeof(struct block));
    pass.subframes = arena_take(arena, blocks * plan->signals, sizeof(struct subframe));
    lay_out_search(&pass, arena);
    pass.frame_words = arena_take(arena, (size_t)spans * pass.words_per_span, sizeof(uint32_t));
    pass.offsets = arena_take(arena, blocks, sizeof(uint64_t));
    pass.hints =
        arena_take(arena, channels * plane_samples(&pass) / HINTED_STRIP, sizeof(uint32_t));
    return pass;
}

size_t encode_scratch_pcm_bytes(const struct plan *plan, uint32_t spans) {
    return spans * (plan->span * SAMPLE_BYTES(plan->format) + SEGMENT_ALIGNMENT + SEGMENT_GAP);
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
