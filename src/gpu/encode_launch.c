#include "gpu/encode_launch.h"

#include "encode/model/split.h"

// The variant of a kernel that suits a plan.
#define BY_ORDER(kernel, plan) ((plan)->analysis_order == QUICK_ORDER ? kernel##_12 : kernel##_ANY)
#define BY_DEPTH(kernel, plan)                                                                     \
    ((plan)->format.bits <= 16   ? kernel##_16                                                     \
     : (plan)->format.bits <= 31 ? kernel##_31                                                     \
                                 : kernel##_32)

// What the launches of one pass share. Once one has failed, the rest do nothing.
struct launcher {
    struct gpu *gpu;
    CUstream stream;
    struct stopwatch *stopwatch;
    struct failure *failure;
    bool ok;
    struct pass pass; // each launch takes a copy, so it may change between them
};

static void launch_groups(struct launcher *launcher, enum gpu_stage stage, enum gpu_kernel kernel,
                          uint32_t groups, uint32_t threads_per_group) {
    launcher->ok = launcher->ok &&
                   gpu_launch(launcher->gpu, launcher->stream, kernel, groups, threads_per_group,
                              &launcher->pass, launcher->failure) &&
                   stopwatch_mark(launcher->stopwatch, stage, launcher->failure);
}

static void launch(struct launcher *launcher, enum gpu_stage stage, enum gpu_kernel kernel,
                   uint32_t threads) {
    launch_groups(launcher, stage, kernel, DIVIDE_UP(threads, GROUP), GROUP);
}

// The variants are named for the most bits, and the highest order, that they take.
static enum gpu_kernel autocorrelation_variant(const struct plan *plan) {
    const bool quick = plan->analysis_order <= QUICK_ORDER;
    if (plan->format.bits <= PAIRED_BITS)
        return quick ? KERNEL_AUTOCORRELATION_16_12 : KERNEL_AUTOCORRELATION_16_32;
    if (plan->format.bits < ANALYSIS_BITS)
        return quick ? KERNEL_AUTOCORRELATION_26_12 : KERNEL_AUTOCORRELATION_26_32;
    return KERNEL_AUTOCORRELATION_32_32;
}

static void summarize_slices(struct launcher *launcher) {
    const struct plan *plan = &launcher->pass.plan;
    const uint32_t columns = launcher->pass.slice_count * plan->signals;
    launch(launcher, GPU_STAGE_AUTOCORRELATION, autocorrelation_variant(plan), columns);
    launch(launcher, GPU_STAGE_WEIGH, BY_ORDER(KERNEL_WEIGH, plan), columns);
}

// Chooses where the blocks start. The slices must be summarized again afterwards, at the plan's
// full order, and because a block's first slice has no samples before it to predict from.
static void split_spans(struct launcher *launcher) {
    struct pass *pass = &launcher->pass;
    const struct plan plan = pass->plan;
    pass->plan = pricing_plan(&plan);
    summarize_slices(launcher);
    launch(launcher, GPU_STAGE_SPLIT, BY_ORDER(KERNEL_PRICE, &pass->plan),
           pass->block_count * plan.signals);
    launch(launcher, GPU_STAGE_SPLIT, KERNEL_SPLIT, pass->span_count * WARP);
    pass->plan = plan;
}

// Finds the smallest form of each subframe.
static void search_subframes(struct launcher *launcher) {
    struct pass *pass = &launcher->pass;
    const struct plan *plan = &pass->plan;
    const uint32_t subframes = pass->block_count * plan->signals;
    summarize_slices(launcher);
    launch(launcher, GPU_STAGE_LPC, BY_ORDER(KERNEL_LPC, plan), subframes);
    for (pass->round = 0; pass->round <= plan->refits; pass->round++) {
        if (tries_mid_side(plan) || plan->limit_min_bitrate)
            launch(launcher, GPU_STAGE_QUANTIZE, KERNEL_SELECT_SIGNALS, pass->block_count);
        if (pass->round)
            launch(launcher, GPU_STAGE_REFIT, BY_DEPTH(KERNEL_GRADIENT, plan), subframes * WARP);
        launch(launcher, GPU_STAGE_QUANTIZE, BY_ORDER(KERNEL_QUANTIZE, plan), subframes);
        launch(launcher, GPU_STAGE_MEASURE, BY_DEPTH(KERNEL_MEASURE, plan), subframes * WARP);
    }
}

bool encode_launch(struct gpu *gpu, CUstream stream, struct stopwatch *stopwatch,
                   const struct pass *pass, struct failure *failure) {
    struct launcher launcher = {gpu, stream, stopwatch, failure, true, *pass};
    const struct plan *plan = &pass->plan;
    const uint32_t blocks = pass->block_count;

    launch_groups(&launcher, GPU_STAGE_UNPACK, KERNEL_UNPACK,
                  pass->span_count * DIVIDE_UP(plan->span, UNPACKED_PER_GROUP), GROUP);
    if (!fixed_block_size(plan))
        split_spans(&launcher);
    search_subframes(&launcher);
    launch(&launcher, GPU_STAGE_BIT_WRITER, BY_DEPTH(KERNEL_WRITE_FRAMES, plan), blocks * WARP);
    launch(&launcher, GPU_STAGE_CRC, KERNEL_CRC, blocks * WARP);
    launch_groups(&launcher, GPU_STAGE_PACK, KERNEL_PLACE_FRAMES, 1, SCAN_GROUP);
    launch(&launcher, GPU_STAGE_PACK, KERNEL_PACK_FRAMES, blocks * WARP);
    launch(&launcher, GPU_STAGE_CHECK, BY_DEPTH(KERNEL_CHECK_FRAMES, plan), blocks * WARP);
    return launcher.ok;
}
