// Applies the model's solvers to MAX_LANES columns, a vector at a time.
#pragma once

#include "encode/cpu/routines.h"
#include "encode/model/refit_candidates.h"
#include "encode/model/split.h"

static_assert(MAX_LANES % LANES == 0, "the columns are whole vectors");

// Makes `call` for each vector of the columns, with `lane` set to its first column and `order` to
// the plan's. The default order gets code of its own, in which the model's loops have constant
// bounds.
#define FOR_EACH_VECTOR(plan, call)                                                                \
    for (size_t lane = 0; lane < MAX_LANES; lane += LANES) {                                       \
        if ((plan)->analysis_order == QUICK_ORDER) {                                               \
            const int order = QUICK_ORDER;                                                         \
            call;                                                                                  \
        } else {                                                                                   \
            const int order = (int)(plan)->analysis_order;                                         \
            call;                                                                                  \
        }                                                                                          \
    }

PORTABLE struct column from_lane(struct columns columns, size_t lane) {
    return (struct column){columns.top + lane, columns.stride};
}

static void weigh_slices(const struct plan *plan, struct columns slice) {
    FOR_EACH_VECTOR(plan, weigh_slice(from_lane(slice, lane), order))
}

static void price_columns(const struct plan *plan, uint32_t signal, struct columns slice,
                          size_t place_step, const double *samples_left, struct columns prices) {
    const struct slice_strides next = {.place = place_step, .granule = 1};
    FOR_EACH_VECTOR(plan, price_blocks(plan, signal, from_lane(slice, lane), next,
                                       real_load(samples_left + lane), from_lane(prices, lane),
                                       LESSER(order, QUICK_ORDER)))
}

static void fit_blocks(const struct plan *plan, struct subframe *subframes, struct columns fit,
                       struct columns slice, size_t slice_step, uint32_t slices) {
    real matrix[MATRIX_SIZE(FLAC_MAX_LPC_ORDER)];
    FOR_EACH_VECTOR(plan, fit_block(plan, subframes + lane, from_lane(fit, lane),
                                    from_lane(slice, lane), slice_step, slices, matrix, order))
}

static void propose_columns(const struct plan *plan, const struct subframe *subframes,
                            struct candidates *candidates, struct columns fit) {
    FOR_EACH_VECTOR(plan,
                    propose(plan, subframes + lane, candidates + lane, from_lane(fit, lane), order))
}

static void reduce_fits(const struct plan *plan, const struct subframe *subframes,
                        struct columns fit) {
    real matrix[MATRIX_SIZE(FLAC_MAX_LPC_ORDER)];
    FOR_EACH_VECTOR(plan, reduce_fit(plan, subframes + lane, from_lane(fit, lane), matrix, order))
}

static void refit_columns(const struct plan *plan, const struct subframe *subframes,
                          struct candidates *candidates, struct columns fit,
                          struct columns gradients, uint32_t round) {
    FOR_EACH_VECTOR(plan, propose_refitted(plan, subframes + lane, candidates + lane,
                                           from_lane(fit, lane), from_lane(gradients, lane), round,
                                           order))
}
