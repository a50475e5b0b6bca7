// Finds the smallest form of each subframe in a few blocks, MAX_LANES subframes at a time.
#include "encode/cpu/workspace.h"
#include "encode/model/refit.h"

static struct columns slice_columns(const struct workspace *workspace, size_t slice) {
    const size_t rows = SLICE_ROWS(workspace->plan.analysis_order);
    return (struct columns){workspace->slices + slice * rows * MAX_LANES, MAX_LANES};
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
        subframe->form = FORM_PREDICTED;
        subframe->predictor = subframe->candidates[i];
        subframe->rice = rice;
        workspace->trial_residual = workspace->residuals[index];
        workspace->residuals[index] = residual;
    }
}

static void find_gradient(struct workspace *workspace, size_t index) {
    const struct subframe *subframe = &workspace->subframes[index];
    const uint32_t order = workspace->plan.analysis_order;
    if (!is_refitted(subframe))
        return;
    int64_t sums[FLAC_MAX_LPC_ORDER];
    workspace->routines->sum_gradient(subframe, workspace->signals + index * workspace->pitch,
                                      workspace->residuals[index], order, sums);
    const uint32_t least = least_rice_parameter(&subframe->rice);
    for (size_t k = 0; k < order; k++)
        workspace->gradients[k * MAX_LANES + index] = gradient_from_sum(sums[k], least);
}

void search_blocks(struct workspace *workspace, const uint8_t *pcm, const uint32_t *lengths,
                   uint32_t count) {
    const struct plan *plan = &workspace->plan;
    const struct cpu_routines *routines = workspace->routines;
    const struct columns fit = {workspace->fit, MAX_LANES},
                         gradients = {workspace->gradients, MAX_LANES};
    uint32_t slices = 0;
    for (size_t block = 0; block < count; block++) {
        routines->unpack(plan, pcm, lengths[block],
                         workspace->signals + block * plan->signals * workspace->pitch,
                         workspace->pitch);
        pcm += lengths[block] * SAMPLE_BYTES(plan->format);
        slices = GREATER(slices, DIVIDE_UP(lengths[block], SLICE));
    }
    for (size_t i = 0; i < MAX_LANES; i++)
        begin_signal(workspace, i, i / plan->signals < count ? lengths[i / plan->signals] : 0,
                     slices);
    for (size_t slice = 0; slice < slices; slice++)
        routines->weigh_slices(plan, slice_columns(workspace, slice));
    routines->fit_blocks(plan, workspace->subframes, fit, slice_columns(workspace, 0),
                         (size_t)SLICE_ROWS(plan->analysis_order) * MAX_LANES, slices);

    for (size_t block = 0; block < count; block++)
        if (limit_min_bitrate(plan, workspace->subframes + block * plan->signals))
            memset(workspace->residuals[block * plan->signals], 0,
                   lengths[block] * sizeof(uint32_t));

    for (uint32_t round = 0; round <= plan->refits; round++) {
        for (size_t block = 0; block < count; block++)
            drop_unlikely_signals(plan, workspace->subframes + block * plan->signals, round);
        if (round) {
            for (size_t i = 0; i < MAX_LANES; i++)
                find_gradient(workspace, i);
            routines->refit(plan, workspace->subframes, fit, gradients, round - 1);
        }
        routines->propose(plan, workspace->subframes, fit, round > 0);
        for (size_t i = 0; i < MAX_LANES; i++)
            measure_candidates(workspace, i);
    }
}
