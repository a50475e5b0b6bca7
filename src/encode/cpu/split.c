// Chooses the block boundaries of a span.
#include "encode/model/split.h"

#include "encode/cpu/workspace.h"

// A signal has a table for the first slice of each granule, one for the second, and so on, with a
// column for each granule. So neighbouring lanes price blocks that start at neighbouring granules.
static struct columns span_slice(const struct workspace *workspace, size_t signal, size_t slice) {
    const struct plan *plan = &workspace->pricing;
    const size_t per_granule = plan->min_block / SLICE;
    const size_t table = SLICE_ROWS(plan->analysis_order) * workspace->span_columns;
    return (struct columns){workspace->span_slices +
                                (signal * per_granule + slice % per_granule) * table +
                                slice / per_granule,
                            workspace->span_columns};
}

static void summarize_span(struct workspace *workspace, const uint8_t *pcm, uint32_t samples) {
    const struct plan *plan = &workspace->pricing;
    const uint32_t order = plan->analysis_order, per_granule = plan->min_block / SLICE;
    const size_t columns = ROUND_UP(DIVIDE_UP(samples, plan->min_block), MAX_LANES) + MAX_LANES;
    for (size_t start = 0; start < columns * plan->min_block; start += SLICE) {
        const uint32_t length = start < samples ? LESSER(samples - (uint32_t)start, SLICE) : 0;
        const size_t history = start ? FLAC_MAX_LPC_ORDER : 0;
        if (length)
            workspace->routines->unpack(plan, pcm + (start - history) * SAMPLE_BYTES(plan->format),
                                        (uint32_t)history + length, workspace->signals - history,
                                        workspace->pitch);
        for (uint32_t signal = 0; signal < plan->signals; signal++) {
            const struct columns slice = span_slice(workspace, signal, start / SLICE);
            if (length)
                workspace->routines->summarize_slice(workspace->signals + signal * workspace->pitch,
                                                     length, start == 0, signal_bits(plan, signal),
                                                     order, slice);
            else
                clear_slice(slice, order);
        }
    }
    for (size_t signal = 0; signal < plan->signals; signal++)
        for (size_t column = 0; column < columns; column += MAX_LANES)
            for (size_t place = 0; place < per_granule; place++)
                workspace->routines->weigh_slices(
                    plan, span_slice(workspace, signal, column * per_granule + place));
}

void split_span(struct workspace *workspace, const uint8_t *pcm, uint32_t samples) {
    const struct plan *plan = &workspace->pricing;
    const uint32_t granule = plan->min_block, granules = DIVIDE_UP(samples, granule);
    const size_t stride = workspace->span_columns, signal_step = split_lengths(plan) * stride;
    summarize_span(workspace, pcm, samples);

    for (uint32_t first = 0; first < granules; first += MAX_LANES) {
        double samples_left[MAX_LANES];
        for (uint32_t i = 0; i < MAX_LANES; i++)
            samples_left[i] = (double)samples - (first + i) * granule;
        for (uint32_t signal = 0; signal < plan->signals; signal++)
            workspace->routines->price_blocks(
                plan, signal, span_slice(workspace, signal, (size_t)first * (granule / SLICE)),
                SLICE_ROWS(plan->analysis_order) * stride, samples_left,
                (struct columns){workspace->prices + signal * signal_step + first, stride});
    }

    // The cheapest path from each granule, working back from the end of the span.
    uint64_t *paths = workspace->paths;
    paths[granules] = 0;
    for (uint32_t start = granules; start-- > 0;) {
        paths[start] = UINT64_MAX;
        for (uint32_t length = 1; length <= LESSER(split_lengths(plan), granules - start);
             length++) {
            const uint32_t price =
                frame_price(plan, workspace->prices + (length - 1) * stride + start, signal_step,
                            LESSER(length * granule, samples - start * granule));
            paths[start] = LESSER(paths[start], path_key(paths[start + length], price, length));
        }
    }
}
