// Finds the smallest form of each subframe in a few blocks, MAX_LANES subframes at a time.
#include "encode/cpu/workspace.h"
#include "encode/model/refit.h"

static struct columns slice_columns(const struct workspace *workspace, size_t slice) {
    const size_t rows = SLICE_ROWS(workspace->plan.analysis_order);
    return (struct columns){workspace->slices + slice * rows * MAX_LANES, MAX_LANES};
}

static void unpack_block(struct workspace *workspace, const uint8_t *pcm, struct block block,
                         size_t first_signal) {
    const struct plan *plan = &workspace->plan;
    workspace->routines->unpack(plan, pcm + block.start * SAMPLE_BYTES(plan->format), block.samples,
                                workspace->signals + first_signal * workspace->pitch,
                                workspace->pitch);
}

static void remove_wasted_bits(double *signal, uint32_t samples, uint32_t wasted) {
    const double scale = 1.0 / (1u << wasted);
    for (uint32_t t = 0; wasted && t < samples; t++)
        signal[t] *= scale;
}

// Sums up the slices of one signal, starts its subframe, and takes out its wasted bits.
static void begin_signal(struct workspace *workspace, size_t index, uint32_t samples,
                         uint32_t slices) {
    const struct plan *plan = &workspace->plan;
    const uint32_t bits = signal_bits(plan, (uint32_t)index % plan->signals);
    double *signal = workspace->signals + index * workspace->pitch;
    struct bit_usage usage = {0, UINT32_MAX, 0};
    for (uint32_t start = 0; start < slices * SLICE; start += SLICE) {
        struct columns slice = slice_columns(workspace, start / SLICE);
        slice.top += index;
        if (start < samples)
            usage = joined_bit_usage(usage, workspace->routines->summarize_slice(
                                                signal + start, LESSER(samples - start, SLICE),
                                                start == 0, bits, plan->analysis_order, slice));
        else
            clear_slice(slice, plan->analysis_order);
    }
    struct subframe *subframe = &workspace->subframes[index];
    subframe_begin(subframe, GREATER(samples, 1), bits, usage);
    subframe->searching &= samples > 0;
    remove_wasted_bits(signal, samples, subframe->wasted);
}

// Takes a candidate whose residual is the spare one.
static void keep_predictor(struct workspace *workspace, size_t index,
                           const struct predictor *candidate, uint32_t size) {
    struct subframe *subframe = &workspace->subframes[index];
    subframe->size = size;
    subframe->form = FORM_PREDICTED;
    subframe->predictor = *candidate;
    uint32_t *residual = workspace->spare_residual;
    workspace->spare_residual = workspace->residuals[index];
    workspace->residuals[index] = residual;
}

static void measure_candidates(struct workspace *workspace, const struct plan *plan, size_t index) {
    struct subframe *subframe = &workspace->subframes[index];
    const struct candidates *candidates = &workspace->candidates[index];
    const double *signal = workspace->signals + index * workspace->pitch;
    for (uint32_t turn = 0; turn < candidate_turns(candidates, FIRST_ROUND); turn++) {
        const struct predictor *candidate = candidate_at(plan, subframe, candidates, turn);
        if (!candidate)
            continue;
        struct rice_coding rice;
        const uint32_t size = workspace->routines->measure(plan, subframe, candidate, signal,
                                                           workspace->spare_residual, &rice);
        if (size < subframe->size) {
            keep_predictor(workspace, index, candidate, size);
            subframe->rice = rice;
        }
    }
}

static void sift_candidates(struct workspace *workspace, const struct plan *plan, size_t index) {
    struct subframe *subframe = &workspace->subframes[index];
    const struct candidates *candidates = &workspace->candidates[index];
    const double *signal = workspace->signals + index * workspace->pitch;
    const uint32_t size_before = subframe->size;
    for (uint32_t i = 0; i < candidates->count; i++) {
        const struct predictor *candidate = &candidates->lpc[i];
        const uint32_t size =
            workspace->routines->sift(subframe, candidate, signal, workspace->spare_residual);
        if (size < subframe->size)
            keep_predictor(workspace, index, candidate, size);
    }
    if (subframe->size < size_before)
        workspace->routines->repartition(plan, subframe, workspace->residuals[index]);
}

static void find_residual(struct workspace *workspace, size_t index) {
    workspace->routines->find_residual(&workspace->subframes[index],
                                       workspace->signals + index * workspace->pitch,
                                       workspace->residuals[index]);
}

static void find_gradient(struct workspace *workspace, size_t index) {
    const struct subframe *subframe = &workspace->subframes[index];
    const uint32_t order = workspace->plan.analysis_order;
    if (!subframe->searching)
        return;
    int64_t sums[FLAC_MAX_LPC_ORDER];
    workspace->routines->sum_gradient(subframe, workspace->signals + index * workspace->pitch,
                                      workspace->residuals[index], order, sums);
    const uint32_t least = least_rice_parameter(&subframe->rice);
    for (size_t k = 0; k < order; k++)
        workspace->gradients[k * MAX_LANES + index] = gradient_from_sum(sums[k], least);
}

static void fit_signals(struct workspace *workspace, const uint8_t *pcm, const struct block *blocks,
                        uint32_t count) {
    const struct plan *plan = &workspace->plan;
    uint32_t slices = 0;
    for (size_t i = 0; i < count; i++) {
        unpack_block(workspace, pcm, blocks[i], i * plan->signals);
        slices = GREATER(slices, DIVIDE_UP(blocks[i].samples, SLICE));
    }
    for (size_t i = 0; i < MAX_LANES; i++)
        begin_signal(workspace, i,
                     i / plan->signals < count ? blocks[i / plan->signals].samples : 0, slices);
    for (size_t slice = 0; slice < slices; slice++)
        workspace->routines->weigh_slices(plan, slice_columns(workspace, slice));
    workspace->routines->fit_blocks(
        plan, workspace->subframes, (struct columns){workspace->fit, MAX_LANES},
        slice_columns(workspace, 0), (size_t)SLICE_ROWS(plan->analysis_order) * MAX_LANES, slices);
}

static void propose_candidates(struct workspace *workspace, const struct plan *plan,
                               uint32_t round) {
    const struct cpu_routines *routines = workspace->routines;
    const struct columns fit = {workspace->fit, MAX_LANES};
    if (round < FIRST_REFIT) {
        routines->propose(plan, workspace->subframes, workspace->candidates, fit);
        return;
    }
    if (round == FIRST_REFIT)
        routines->reduce_fits(plan, workspace->subframes, fit);
    for (size_t i = 0; i < MAX_LANES; i++)
        find_gradient(workspace, i);
    routines->propose_refitted(plan, workspace->subframes, workspace->candidates, fit,
                               (struct columns){workspace->gradients, MAX_LANES},
                               round - FIRST_REFIT);
}

static bool is_searching(const struct workspace *workspace) {
    for (size_t i = 0; i < MAX_LANES; i++)
        if (workspace->subframes[i].searching)
            return true;
    return false;
}

void search_blocks(struct workspace *workspace, const struct plan *plan, const uint8_t *pcm,
                   const struct block *blocks, uint32_t count) {
    fit_signals(workspace, pcm, blocks, count);
    for (size_t i = 0; i < count; i++)
        if (limit_min_bitrate(plan, workspace->subframes + i * plan->signals))
            find_residual(workspace, i * plan->signals);

    for (uint32_t round = FIRST_ROUND; round < round_count(plan); round = next_round(plan, round)) {
        for (size_t i = 0; i < count; i++)
            select_for_round(plan, workspace->subframes + i * plan->signals, round);
        if (!is_searching(workspace))
            continue;
        propose_candidates(workspace, plan, round);
        for (size_t i = 0; i < MAX_LANES; i++) {
            if (!workspace->subframes[i].searching)
                continue;
            if (round < FIRST_REFIT)
                measure_candidates(workspace, plan, i);
            else
                sift_candidates(workspace, plan, i);
        }
    }
}

void recall_block(struct workspace *workspace, const uint8_t *pcm, struct block block,
                  const struct subframe *subframes) {
    const struct plan *plan = &workspace->plan;
    memcpy(workspace->subframes, subframes, plan->signals * sizeof *subframes);
    unpack_block(workspace, pcm, block, 0);
    for (uint32_t channel = 0; channel < plan->format.channels; channel++) {
        const uint32_t index = stored_signal(select_stereo_mode(plan, subframes), channel);
        const struct subframe *subframe = &subframes[index];
        double *signal = workspace->signals + index * workspace->pitch;
        remove_wasted_bits(signal, block.samples, subframe->wasted);
        if (subframe->form == FORM_PREDICTED)
            find_residual(workspace, index);
    }
}
