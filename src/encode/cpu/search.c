// Finds the smallest form of each subframe in a batch of blocks.
#include "encode/cpu/workspace.h"
#include "encode/model/refit.h"

static struct columns chunk_columns(const struct workspace *workspace, size_t chunk) {
    const size_t rows = CHUNK_ROWS(workspace->plan.analysis_order);
    return (struct columns){workspace->chunks + chunk * rows * BATCH, BATCH};
}

// Sums up the chunks of one signal, starts its subframe, and takes out its wasted bits.
static void begin_signal(struct workspace *workspace, size_t index, uint32_t samples,
                         uint32_t chunks) {
    const struct plan *plan = &workspace->plan;
    const uint32_t bits = signal_bits(plan, (uint32_t)index % plan->signals);
    double *signal = workspace->signals + index * workspace->pitch;
    struct bit_census census = {0, UINT32_MAX, 0};
    for (uint32_t start = 0; start < chunks * CHUNK; start += CHUNK) {
        struct columns chunk = chunk_columns(workspace, start / CHUNK);
        chunk.top += index;
        if (start < samples)
            census = census_joined(census, workspace->routines->summarize_chunk(
                                               signal + start, LESSER(samples - start, CHUNK),
                                               start == 0, bits, plan->analysis_order, chunk));
        else
            clear_chunk(chunk, plan->analysis_order);
    }
    struct subframe *subframe = &workspace->subframes[index];
    subframe_begin(subframe, GREATER(samples, 1), bits, census);
    subframe->open &= samples > 0;
    if (subframe->wasted) {
        const double scale = 1.0 / (1u << subframe->wasted);
        for (uint32_t t = 0; t < samples; t++)
            signal[t] *= scale;
    }
}

static void measure_candidates(struct workspace *workspace, size_t index) {
    struct subframe *subframe = &workspace->subframes[index];
    for (uint32_t i = 0; i < subframe->candidate_count; i++) {
        uint32_t *residual = workspace->trial_residual;
        struct rice_coding rice;
        const uint32_t size = workspace->routines->measure(
            &workspace->plan, subframe, &subframe->candidates[i],
            workspace->signals + index * workspace->pitch, residual, &rice);
        if (size >= subframe->size)
            continue;
        subframe->size = size;
        subframe->kind = SUBFRAME_PREDICTED;
        subframe->predictor = subframe->candidates[i];
        subframe->rice = rice;
        workspace->trial_residual = workspace->residuals[index];
        workspace->residuals[index] = residual;
    }
}

static void find_slopes(struct workspace *workspace, size_t index) {
    const struct subframe *subframe = &workspace->subframes[index];
    const uint32_t order = workspace->plan.analysis_order;
    if (!is_refitted(subframe))
        return;
    int64_t sums[FLAC_MAX_LPC_ORDER];
    workspace->routines->sum_pulls(subframe, workspace->signals + index * workspace->pitch,
                                   workspace->residuals[index], order, sums);
    const uint32_t least = least_rice_parameter(&subframe->rice);
    for (size_t k = 0; k < order; k++)
        workspace->slopes[k * BATCH + index] = slope_from_pulls(sums[k], least);
}

void search_blocks(struct workspace *workspace, const uint8_t *pcm, const uint32_t *lengths,
                   uint32_t count) {
    const struct plan *plan = &workspace->plan;
    const struct cpu_routines *routines = workspace->routines;
    const struct columns fit = {workspace->fit, BATCH}, slopes = {workspace->slopes, BATCH};
    uint32_t chunks = 0;
    for (size_t block = 0; block < count; block++) {
        routines->unpack(plan, pcm, lengths[block],
                         workspace->signals + block * plan->signals * workspace->pitch,
                         workspace->pitch);
        pcm += lengths[block] * SAMPLE_BYTES(plan->format);
        chunks = GREATER(chunks, DIVIDE_UP(lengths[block], CHUNK));
    }
    for (size_t i = 0; i < BATCH; i++)
        begin_signal(workspace, i, i / plan->signals < count ? lengths[i / plan->signals] : 0,
                     chunks);
    for (size_t chunk = 0; chunk < chunks; chunk++)
        routines->weigh_chunks(plan, chunk_columns(workspace, chunk));
    routines->fit_blocks(plan, workspace->subframes, fit, chunk_columns(workspace, 0),
                         (size_t)CHUNK_ROWS(plan->analysis_order) * BATCH, chunks);

    for (uint32_t round = 0; round <= plan->refits; round++) {
        for (size_t block = 0; block < count; block++)
            drop_unlikely_signals(plan, workspace->subframes + block * plan->signals, round);
        if (round) {
            for (size_t i = 0; i < BATCH; i++)
                find_slopes(workspace, i);
            routines->refit(plan, workspace->subframes, fit, slopes, round - 1);
        }
        routines->propose(plan, workspace->subframes, fit, round > 0);
        for (size_t i = 0; i < BATCH; i++)
            measure_candidates(workspace, i);
    }
}
