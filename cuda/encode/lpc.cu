// Finds each subframe's wasted bits, and makes its fit from its slices. A team takes one subframe.
#include "columns.cuh"
#include "variants.cuh"

PORTABLE void begin_subframe(const pass &pass, uint32_t index, trial trial) {
    const uint32_t signals = pass.plan.signals, signal = index % signals;
    const bit_usage *usages = pass.bit_usages + trial.first_slice * signals + signal;
    bit_usage usage = usages[0];
    for (uint32_t slice = 1; slice < DIVIDE_UP(trial.samples, SLICE); slice++)
        usage = joined_bit_usage(usage, usages[slice * signals]);
    subframe_begin(&pass.trial_subframes[index], trial.samples, signal_bits(&pass.plan, signal),
                   usage);
}

template <int ORDER> PORTABLE void lpc(const pass &pass) {
    if (thread_index() < MAX_ROUNDS)
        pass.searched_counts[thread_index()] = 0;
    share_out(*pass.trial_count * pass.plan.signals, team_size(ORDER), [&](uint32_t index) {
        const uint32_t signals = pass.plan.signals;
        const trial trial = pass.trials[index / signals];
        subframe *subframe = &pass.trial_subframes[index];
        if (team_rank(ORDER) == 0)
            begin_subframe(pass, index, trial);
        team_wait(ORDER);
        if (subframe->searching)
            with_matrix<ORDER>([&](real *matrix) {
                fit_block(&pass.plan, subframe, fit_column(pass, index),
                          slice_column(pass, trial.first_slice * signals + index % signals),
                          signals, DIVIDE_UP(trial.samples, SLICE), matrix,
                          team_order<ORDER>(pass));
            });
    });
}

KERNELS_BY_ORDER(lpc)
