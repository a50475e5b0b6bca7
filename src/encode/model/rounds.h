// A block is searched in rounds. Each takes some of its signals, and measures a few candidates for
// each on the samples.
#pragma once

#include "encode/model/subframe.h"

enum {
    FIRST_ROUND, // the signals of the stereo modes that are priced lowest
    SECOND_LOOK, // the other signals, where the first round showed the prices to be wrong
    FIRST_REFIT, // and the later ones: see refit.h
    MAX_ROUNDS = FIRST_REFIT + MAX_REFITS,
};

PORTABLE uint32_t round_count(const struct plan *plan) {
    return FIRST_REFIT + plan->effort.refits;
}

PORTABLE uint32_t next_round(const struct plan *plan, uint32_t round) {
    return round == FIRST_ROUND && !tries_mid_side(plan) ? (uint32_t)FIRST_REFIT : round + 1;
}

// The predictors that one round of the search measures on a subframe's samples.
struct candidates {
    uint32_t likely_fixed; // a bit for each order
    uint32_t count;
    // The shortlisted ones, one priced with a floor under its error, and the lattice's.
    struct predictor lpc[MAX_SHORTLISTED + 2];
};

// A price assumes bell-shaped residuals of several bits. The size so far can show that they are
// not.
PORTABLE bool price_misleads(const struct plan *plan, const struct subframe *subframe) {
    // The analysis does not see the low bits of the widest samples.
    const uint32_t few_bits = 3 + GREATER(subframe->bits, (uint32_t)ANALYSIS_BITS) - ANALYSIS_BITS;
    const uint32_t size = subframe->size, price = subframe->price;
    // Sharp attacks often take more than their price, so that says less.
    const uint32_t miss = size < price ? price - size : (size - price) / 2;
    return miss >= subframe->samples * plan->effort.trusted_miss / 64 ||
           size < few_bits * subframe->samples;
}

// A refit's candidates are so like the best predictor so far that its partitions suit them too. So
// they are sifted: each has its bits counted in those partitions, if its warm-up fits the first.
// Only one that wins there is measured in partitions of its own.
PORTABLE bool can_be_sifted(const struct subframe *subframe, const struct predictor *candidate) {
    return candidate->order < subframe->samples >> subframe->rice.partition_order;
}

// A round has a turn for each LPC candidate, and unless it is a refit, for each fixed predictor.
PORTABLE uint32_t candidate_turns(const struct candidates *candidates, uint32_t round) {
    return candidates->count + (round < FIRST_REFIT ? FLAC_MAX_FIXED_ORDER + 1 : 0);
}

// The predictor to measure in a turn, or NULL.
PORTABLE const struct predictor *candidate_at(const struct plan *plan,
                                              const struct subframe *subframe,
                                              const struct candidates *candidates, uint32_t turn) {
    if (turn < candidates->count)
        return &candidates->lpc[turn];
    const uint32_t order = turn - candidates->count;
    const bool may_win = candidates->likely_fixed >> order & 1 || price_misleads(plan, subframe);
    return may_win && order < subframe->samples ? &fixed_predictors[order] : NULL;
}

// Ends the search of the signals that only unlikely stereo modes would store. The first round goes
// by prices, with the plan's slack. A refit goes by sizes, with little slack, since it gains
// little.
PORTABLE void drop_unlikely_signals(const struct plan *plan, struct subframe *block,
                                    const bool is_refit) {
    enum { REFIT_SLACK = 4 };
    uint32_t sizes[STEREO_SIGNALS], wanted = 0;
    for (uint32_t signal = 0; signal < STEREO_SIGNALS; signal++)
        sizes[signal] = is_refit ? block[signal].size : block[signal].price;
    const uint32_t slack = is_refit ? (uint32_t)REFIT_SLACK : plan->effort.stereo_slack;
    const uint32_t limit =
        stereo_mode_size(sizes, smallest_stereo_mode(sizes)) + block->samples * slack / 64;
    for (uint32_t mode = 0; mode < STEREO_MODE_COUNT; mode++)
        if (stereo_mode_size(sizes, mode) <= limit)
            wanted |= 1u << stored_signal(mode, 0) | 1u << stored_signal(mode, 1);
    for (uint32_t signal = 0; signal < STEREO_SIGNALS; signal++)
        block[signal].searching &= wanted >> signal;
}

PORTABLE void take_second_look(const struct plan *plan, struct subframe *block) {
    bool misled = false;
    for (uint32_t signal = 0; signal < STEREO_SIGNALS; signal++)
        misled = misled || (block[signal].was_searched && price_misleads(plan, &block[signal]));
    for (uint32_t signal = 0; signal < STEREO_SIGNALS; signal++)
        block[signal].searching =
            misled && !block[signal].was_searched && block[signal].form == FORM_VERBATIM;
}

// Sets which of a block's signals a round searches.
PORTABLE void select_for_round(const struct plan *plan, struct subframe *block, uint32_t round) {
    // Only a predicted subframe has a gradient.
    for (uint32_t signal = 0; round == FIRST_REFIT && signal < plan->signals; signal++)
        block[signal].searching =
            block[signal].was_searched && block[signal].form == FORM_PREDICTED;
    if (round == SECOND_LOOK)
        take_second_look(plan, block);
    else if (tries_mid_side(plan))
        drop_unlikely_signals(plan, block, round != FIRST_ROUND);
    for (uint32_t signal = 0; signal < plan->signals; signal++)
        block[signal].was_searched |= block[signal].searching;
}
