#include "gpu/encode_launch.h"

#include "encode/model/split.h"

// The variant of a kernel that suits a plan.
#define BY_ORDER(kernel, plan) (kernel##_4 + LESSER((plan)->analysis_order / 4 - 1, 3))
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

static enum gpu_kernel gradient_variant(const struct plan *plan) {
    if (plan->format.bits > 16)
        return plan->format.bits <= 31 ? KERNEL_GRADIENT_31_32 : KERNEL_GRADIENT_32_32;
    return plan->analysis_order <= QUICK_ORDER ? KERNEL_GRADIENT_16_12 : KERNEL_GRADIENT_16_32;
}

static void summarize_slices(struct launcher *launcher) {
    const struct plan *plan = &launcher->pass.plan;
    const uint32_t columns = launcher->pass.slice_count * plan->signals;
    launch(launcher, GPU_STAGE_AUTOCORRELATION, autocorrelation_variant(plan), columns);
    launch(launcher, GPU_STAGE_WEIGH, BY_ORDER(KERNEL_WEIGH, plan), columns);
}

// For a kernel with a warp to each subframe. Only the device knows how many trials a contest has,
// so this allows for blocks of a usual size, and the warps take several in turn if there are more.
static uint32_t trial_warps(const struct pass *pass) {
    enum { USUAL_BLOCK = 2048 };
    const struct plan *plan = &pass->plan;
    const uint32_t per_span = DIVIDE_UP(plan->span, GREATER(plan->min_block, USUAL_BLOCK));
    return pass->span_count * per_span * plan->signals;
}

// For a kernel with a thread to each subframe. Groups of one warp spread over more multiprocessors,
// whose caches then hold their fits.
static void launch_solver(struct launcher *launcher, enum gpu_stage stage, enum gpu_kernel kernel) {
    const struct pass *pass = &launcher->pass;
    launch_groups(launcher, stage, kernel, DIVIDE_UP(pass->block_count * pass->plan.signals, WARP),
                  WARP);
}

// Finds the smallest form of each subframe of the trials.
static void search_trials(struct launcher *launcher) {
    struct pass *pass = &launcher->pass;
    const struct plan *plan = &pass->plan;
    const uint32_t warps = trial_warps(pass) * WARP;
    const uint32_t teams =
        plan->analysis_order > QUICK_ORDER ? warps : pass->block_count * plan->signals;
    summarize_slices(launcher);
    launch(launcher, GPU_STAGE_LPC, BY_ORDER(KERNEL_LPC, plan), teams);
    for (pass->round = FIRST_ROUND; pass->round < round_count(plan);
         pass->round = next_round(plan, pass->round)) {
        launch(launcher, GPU_STAGE_QUANTIZE, KERNEL_SELECT_SIGNALS, pass->block_count);
        if (pass->round == FIRST_REFIT)
            launch(launcher, GPU_STAGE_REDUCE, BY_ORDER(KERNEL_REDUCE, plan), teams);
        if (pass->round >= FIRST_REFIT) {
            launch(launcher, GPU_STAGE_GRADIENT, gradient_variant(plan), warps);
            launch_solver(launcher, GPU_STAGE_REFIT, BY_ORDER(KERNEL_REFIT, plan));
            launch(launcher, GPU_STAGE_SIFT, BY_DEPTH(KERNEL_SIFT, plan), warps);
        } else {
            launch_solver(launcher, GPU_STAGE_QUANTIZE, BY_ORDER(KERNEL_QUANTIZE, plan));
        }
        launch(launcher, GPU_STAGE_MEASURE, BY_DEPTH(KERNEL_MEASURE, plan), warps);
    }
}

static void split_spans(struct launcher *launcher) {
    const struct pass *pass = &launcher->pass;
    summarize_slices(launcher);
    launch(launcher, GPU_STAGE_SPLIT, KERNEL_CHOOSE_PRICED_MODE, pass->span_count * WARP);
    launch(launcher, GPU_STAGE_SPLIT, BY_ORDER(KERNEL_PRICE, &pass->plan),
           pass->block_count * pass->plan.format.channels);
    launch(launcher, GPU_STAGE_SPLIT, KERNEL_SPLIT, pass->span_count * WARP);
}

static void hold_contests(struct launcher *launcher) {
    struct pass *pass = &launcher->pass;
    const struct plan plan = pass->plan;
    pass->plan = pricing_plan(&plan);
    split_spans(launcher);
    for (uint32_t i = 0; plan_contest(&plan, i, &pass->contest, &pass->plan); i++) {
        launch_groups(launcher, GPU_STAGE_CONTESTS, KERNEL_OPEN_CONTEST, pass->span_count, GROUP);
        search_trials(launcher);
        launch_groups(launcher, GPU_STAGE_CONTESTS, KERNEL_CLOSE_CONTEST, pass->span_count, GROUP);
    }
    pass->plan = plan;
}

bool encode_launch(struct gpu *gpu, CUstream stream, struct stopwatch *stopwatch,
                   const struct pass *pass, struct failure *failure) {
    struct launcher launcher = {gpu, stream, stopwatch, failure, true, *pass};
    const struct plan *plan = &pass->plan;
    const uint32_t blocks = pass->block_count;

    launch_groups(&launcher, GPU_STAGE_UNPACK, KERNEL_UNPACK,
                  pass->span_count * DIVIDE_UP(plan->span, UNPACKED_PER_GROUP), GROUP);
    if (fixed_block_size(plan))
        search_trials(&launcher);
    else
        hold_contests(&launcher);
    launch(&launcher, GPU_STAGE_BIT_WRITER, BY_DEPTH(KERNEL_WRITE_FRAMES, plan), blocks * WARP);
    launch(&launcher, GPU_STAGE_CRC, KERNEL_CRC, blocks * WARP);
    launch_groups(&launcher, GPU_STAGE_PACK, KERNEL_PLACE_FRAMES, 1, SCAN_GROUP);
    launch(&launcher, GPU_STAGE_PACK, KERNEL_PACK_FRAMES, blocks * WARP);
    launch(&launcher, GPU_STAGE_CHECK, BY_DEPTH(KERNEL_CHECK_FRAMES, plan), blocks * WARP);
    return launcher.ok;
}
