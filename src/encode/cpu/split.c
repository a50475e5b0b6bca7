// Finds the cheapest ways to cut a span into blocks, by their prices.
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

static enum stereo_mode cheapest_mode(const struct workspace *workspace, uint32_t samples) {
    if (!tries_mid_side(&workspace->plan))
        return STEREO_LEFT_RIGHT;
    uint32_t prices[STEREO_SIGNALS] = {0};
    for (size_t signal = 0; signal < STEREO_SIGNALS; signal++)
        for (size_t i = 0; i < DIVIDE_UP(samples, SLICE); i++) {
            const struct columns slice = span_slice(workspace, signal, i);
            prices[signal] += slice_price(slice.top, slice.stride);
        }
    return smallest_stereo_mode(prices);
}

// Prices the blocks that start at MAX_LANES granules, from the `first`.
static void price_from_granules(struct workspace *workspace, enum stereo_mode mode, uint32_t first,
                                uint32_t samples) {
    const struct plan *plan = &workspace->pricing;
    const uint32_t granule = plan->min_block, lengths = split_lengths(plan);
    const size_t channel_step = (size_t)lengths * MAX_LANES;
    double samples_left[MAX_LANES];
    for (uint32_t i = 0; i < MAX_LANES; i++)
        samples_left[i] = (double)samples - (first + i) * granule;
    for (uint32_t channel = 0; channel < plan->format.channels; channel++) {
        const uint32_t signal = stored_signal(mode, channel);
        workspace->routines->price_blocks(
            plan, signal, span_slice(workspace, signal, (size_t)first * (granule / SLICE)),
            SLICE_ROWS(plan->analysis_order) * workspace->span_columns, samples_left,
            (struct columns){workspace->prices + channel * channel_step, MAX_LANES});
    }
}

// Works back from the end of the span.
void split_span(struct workspace *workspace, const uint8_t *pcm, uint32_t samples) {
    const struct plan *plan = &workspace->pricing;
    const uint32_t granule = plan->min_block, granules = DIVIDE_UP(samples, granule);
    const size_t lengths = split_lengths(plan);
    summarize_span(workspace, pcm, samples);
    const enum stereo_mode mode = cheapest_mode(workspace, samples);

    uint64_t *paths = workspace->paths;
    paths[granules] = 0;
    for (uint32_t start = granules; start-- > 0;) {
        const uint32_t lane = start % MAX_LANES;
        if (start == granules - 1 || lane == MAX_LANES - 1)
            price_from_granules(workspace, mode, start - lane, samples);
        paths[start] = UINT64_MAX;
        for (uint32_t length = 1; length <= LESSER(lengths, granules - start); length++) {
            const uint32_t price = frame_price(
                plan, workspace->prices + (size_t)(length - 1) * MAX_LANES + lane,
                lengths * MAX_LANES, LESSER(length * granule, samples - start * granule));
            paths[start] = LESSER(paths[start], path_key(paths[start + length], price, length));
        }
        workspace->first_lengths[start] = (uint8_t)path_first_length(paths[start]);
    }
}
