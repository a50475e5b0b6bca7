// The start and the end of a contest: see encode/model/contest.h. A group takes one span.
#include "encode/model/pass.h"
#include "trials.cuh"

PORTABLE block *kept_blocks(const pass &pass) {
    return pass.blocks + blockIdx.x * pass.blocks_per_span;
}

PORTABLE block *listed_blocks(const pass &pass) {
    return pass.listed + blockIdx.x * SPAN_BLOCKS(&pass.plan);
}

// Lists the challengers, and makes a trial of each.
KERNEL __launch_bounds__(GROUP) open_contest(const pass pass) {
    const uint32_t span = blockIdx.x;
    span_state &state = pass.span_states[span];
    block *listed = listed_blocks(pass);
    if (threadIdx.x == 0) {
        state.listed = list_challengers(&pass.plan, pass.contest, kept_blocks(pass),
                                        pass.first_lengths + span * SPAN_BLOCKS(&pass.plan),
                                        pass.spans[span].samples, listed);
        state.first_trial = atomicAdd(pass.trial_count, state.listed);
    }
    __syncthreads();
    make_trials(pass, span, listed, state.listed, state.first_trial);
}

// What a subframe's form does not use was never written.
PORTABLE uint32_t used_bytes(const subframe *subframe) {
    if (subframe->form != FORM_PREDICTED)
        return offsetof(struct subframe, predictor);
    return offsetof(struct subframe, rice) + offsetof(rice_coding, parameters) +
           (1u << subframe->rice.partition_order);
}

// Keeps the challengers that win, with their subframes.
KERNEL __launch_bounds__(GROUP) close_contest(const pass pass) {
    const plan *plan = &pass.plan;
    const uint32_t span = blockIdx.x, signals = plan->signals;
    const span_state state = pass.span_states[span];
    const subframe *searched = pass.trial_subframes + (size_t)state.first_trial * signals;
    subframe *kept = pass.subframes + (size_t)span * pass.blocks_per_span * signals;
    block *listed = listed_blocks(pass);
    for (uint32_t i = threadIdx.x; i < state.listed; i += GROUP)
        listed[i].bytes =
            frame_bytes(plan, pass.spans[span].position, listed[i], searched + i * signals);
    __syncthreads();
    if (threadIdx.x == 0)
        settle_contest(plan, kept_blocks(pass), listed, state.listed);
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < state.listed * signals; i += GROUP)
        if (const block &winner = listed[i / signals]; winner.samples)
            memcpy(kept + kept_place(plan, winner.start) * signals + i % signals, searched + i,
                   used_bytes(searched + i));
    if (thread_index() == 0)
        *pass.trial_count = 0;
}
