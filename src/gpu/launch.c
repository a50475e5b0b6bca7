#include "gpu/launch.h"

#include <stdio.h>

#include "encode/model/split.h"

// Once a launch has failed, the rest do nothing.
struct sequence {
    struct gpu *gpu;
    CUstream stream;
    struct stopwatch *stopwatch;
    struct failure *failure;
    bool ok;
    struct pass pass;
};

static void launch_groups(struct sequence *sequence, enum gpu_stage stage, const char *kernel,
                          const char *variant, uint32_t groups, uint32_t threads_per_group) {
    char name[32];
    snprintf(name, sizeof name, "%s%s", kernel, variant);
    sequence->ok = sequence->ok &&
                   gpu_launch(sequence->gpu, sequence->stream, name, groups, threads_per_group,
                              &sequence->pass, sequence->failure) &&
                   stopwatch_mark(sequence->stopwatch, stage, sequence->failure);
}

static void launch(struct sequence *sequence, enum gpu_stage stage, const char *kernel,
                   const char *variant, uint32_t threads) {
    launch_groups(sequence, stage, kernel, variant, DIVIDE_UP(threads, GROUP), GROUP);
}

static const char *by_order(const struct plan *plan) {
    return plan->analysis_order == QUICK_ORDER ? "_12" : "_any";
}

static const char *by_depth(const struct plan *plan) {
    return plan->format.bits <= 16 ? "_16" : plan->format.bits <= 31 ? "_31" : "_32";
}

static void summarize_chunks(struct sequence *sequence) {
    const struct plan *plan = &sequence->pass.plan;
    const uint32_t columns = sequence->pass.chunk_count * plan->signals;
    const bool quick = plan->analysis_order <= QUICK_ORDER;
    const char *variant = plan->format.bits >= ANALYSIS_BITS ? "_32_32"
                          : plan->format.bits > PAIRED_BITS  ? (quick ? "_26_12" : "_26_32")
                                                             : (quick ? "_16_12" : "_16_32");
    launch(sequence, GPU_STAGE_AUTOCORRELATION, "autocorrelation", variant, columns);
    launch(sequence, GPU_STAGE_WEIGH, "weigh", by_order(plan), columns);
}

bool launch_pass(struct gpu *gpu, CUstream stream, struct stopwatch *stopwatch,
                 const struct pass *pass, struct failure *failure) {
    struct sequence run = {gpu, stream, stopwatch, failure, true, *pass};
    const struct plan *plan = &pass->plan;
    const uint32_t blocks = pass->block_count, subframes = blocks * plan->signals;

    launch(&run, GPU_STAGE_UNPACK, "unpack", "",
           pass->span_count * DIVIDE_UP(plan->span, UNPACKED_PER_GROUP) * GROUP);
    if (!fixed_block_size(plan)) {
        run.pass.plan = pricing_plan(plan);
        summarize_chunks(&run);
        launch(&run, GPU_STAGE_SPLIT, "price", by_order(&run.pass.plan), subframes);
        launch(&run, GPU_STAGE_SPLIT, "split", "", pass->span_count * WARP);
        run.pass.plan = *plan;
    }
    summarize_chunks(&run);
    launch(&run, GPU_STAGE_LPC, "lpc", by_order(plan), subframes);
    for (run.pass.round = 0; run.pass.round <= plan->refits; run.pass.round++) {
        if (tries_mid_side(plan))
            launch(&run, GPU_STAGE_QUANTIZE, "select_signals", "", blocks);
        if (run.pass.round)
            launch(&run, GPU_STAGE_REFIT, "slopes", by_depth(plan), subframes * WARP);
        launch(&run, GPU_STAGE_QUANTIZE, "quantize", by_order(plan), subframes);
        launch(&run, GPU_STAGE_MEASURE, "measure", by_depth(plan), subframes * WARP);
    }
    launch(&run, GPU_STAGE_WRITER, "writer", by_depth(plan), blocks * WARP);
    launch(&run, GPU_STAGE_CRC, "crc", "", blocks * WARP);
    launch_groups(&run, GPU_STAGE_PACK, "place_frames", "", 1, SCAN_GROUP);
    launch(&run, GPU_STAGE_PACK, "pack_frames", "", blocks * WARP);
    return run.ok;
}
