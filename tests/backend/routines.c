// Each SIMD routine against its plain version, on seeded cases: two workspaces take the same
// blocks, and the tables that each routine fills must be equal to the bit.
#include "backend/cases.h"
#include "check.h"
#include "encode/cpu/workspace.h"
#include "encode/model/split.h"
#include "pcm/segment.h"

struct twins {
    struct workspace plain, simd;
    const struct test_case *test;
};

#define CHECK_TWINS(routine, table, count)                                                         \
    CHECK_THAT(                                                                                    \
        memcmp(twins->plain.table, twins->simd.table, (count) * sizeof *twins->plain.table) == 0,  \
        "%s differs: %s", routine, case_name(twins->test))

static void compare_split(struct twins *twins, const uint8_t *pcm, uint32_t samples) {
    split_span(&twins->plain, pcm, samples);
    split_span(&twins->simd, pcm, samples);
    // A path's key holds the sum of its blocks' prices.
    CHECK_TWINS("price_blocks", paths, DIVIDE_UP(samples, twins->plain.plan.min_block));
}

static void compare_subframe(const struct twins *twins, size_t i) {
    const struct subframe *plain = &twins->plain.subframes[i], *simd = &twins->simd.subframes[i];
    CHECK(plain->wasted == simd->wasted && plain->price == simd->price);
    if (plain->searching) {
        for (size_t row = FIT_LDL; row < FIT_SWAPS(twins->plain.plan.analysis_order); row++)
            CHECK_THAT(twins->plain.fit[row * MAX_LANES + i] ==
                           twins->simd.fit[row * MAX_LANES + i],
                       "fit_blocks or reduce_fits differs: %s", case_name(twins->test));
        CHECK(twins->plain.candidates[i].count == twins->simd.candidates[i].count);
        CHECK_TWINS("propose", candidates[i].lpc, twins->plain.candidates[i].count);
    }
    CHECK(plain->size == simd->size && plain->form == simd->form);
    if (plain->form != FORM_PREDICTED)
        return;
    CHECK_TWINS("measure", residuals[i], plain->samples);
    CHECK_TWINS("measure", subframes[i].rice.parameters, (size_t)1 << plain->rice.partition_order);
}

static void compare_block(struct twins *twins, const uint8_t *pcm, uint32_t samples) {
    const struct plan *plan = &twins->plain.plan;
    const size_t order = plan->analysis_order;
    uint8_t *frames[2];
    uint32_t bytes[2];
    for (int i = 0; i < 2; i++) {
        struct workspace *workspace = i ? &twins->simd : &twins->plain;
        search_blocks(workspace, plan, pcm, &(struct block){.samples = samples}, 1);
        frames[i] = malloc(plan_max_bytes(plan, samples) + JOB_BUFFER_SLACK);
        CHECK(frames[i]);
        bytes[i] =
            workspace->routines->write_frame(plan, 0, workspace->subframes, workspace->signals,
                                             workspace->pitch, workspace->residuals, frames[i]);
    }
    CHECK_TWINS("unpack", signals, plan->signals * twins->plain.pitch);
    CHECK_TWINS("summarize_slice or weigh_slices", slices,
                DIVIDE_UP(samples, SLICE) * SLICE_ROWS(order) * MAX_LANES);
    CHECK_TWINS("sum_gradient", gradients, order * MAX_LANES);
    for (size_t i = 0; i < plan->signals; i++)
        compare_subframe(twins, i);
    CHECK_THAT(bytes[0] == bytes[1] && memcmp(frames[0], frames[1], bytes[0]) == 0,
               "write_frame differs: %s", case_name(twins->test));
    free(frames[0]);
    free(frames[1]);
}

static void compare_case(enum isa isa, const struct test_case *test, uint64_t seed) {
    struct twins twins = {.plain.routines = cpu_routines(ISA_PLAIN),
                          .simd.routines = cpu_routines(isa),
                          .test = test};
    struct plan plan;
    struct failure failure;
    CHECK(plan_make(&plan, test->format, &test->settings, &failure));
    CHECK(workspace_prepare(&twins.plain, &plan) && workspace_prepare(&twins.simd, &plan));
    const uint32_t samples = (uint32_t)LESSER(test->samples, plan.span);
    uint8_t *pcm = signal_pcm(test->kind, test->format, samples, seed);
    if (!fixed_block_size(&plan))
        compare_split(&twins, pcm, samples);
    compare_block(&twins, pcm, LESSER(samples, plan.max_block));
    free(pcm);
    workspace_release(&twins.plain);
    workspace_release(&twins.simd);
}

int main(void) {
    if (best_isa() == ISA_PLAIN) {
        puts("skipped: this processor runs only the plain routines");
        return EXIT_SKIPPED;
    }
    for (enum isa isa = ISA_AVX2; isa <= best_isa(); isa++)
        for (size_t g = 0; g < case_group_count; g++)
            for (size_t i = 0; i < case_groups[g].count; i++) {
                const struct test_case test = case_of_group(&case_groups[g], i);
                if (test.samples)
                    compare_case(isa, &test, 1000 + i);
            }
}
