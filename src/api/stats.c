// A context's totals. Between calls no worker changes them, so holding `turn` is enough.
#include "api/errors.h"
#include "base/caller.h"
#include "engine/context.h"

static const char *const stage_names[STAGE_COUNT] = {
    [STAGE_OPEN] = "open",
    [STAGE_READ] = "read",
    [STAGE_DECODE] = "decode",
    [STAGE_ACCEPT] = "accept frames",
    [STAGE_TAP] = "md5",
    [STAGE_LONE_TAP] = "loudness",
    [STAGE_ENCODE] = "encode on the CPU",
    [STAGE_SUBMIT] = "submit to the GPU",
    [STAGE_COLLECT] = "GPU",
    [STAGE_VERIFY] = "verify",
    [STAGE_WRITE] = "write",
    [STAGE_GPU_TAP] = "md5 on the GPU",
    [STAGE_CLOSE] = "close",
};

flacuda_status flacuda_get_stats(flacuda_context *context, flacuda_stats *stats) {
    struct failure failure;
    if (!caller_require(context, "the context", &failure))
        return api_report(&failure);
    lock_take(&context->turn);
    const struct accelerator *accelerator = &context->accelerator;
    const enum accelerator_state state = accelerator->state;
    const bool started = state != ACCELERATOR_STARTING && accelerator->gpu;
    const flacuda_stats ours = {
        .cpu_pcm_bytes = context->cpu_pcm_bytes,
        .gpu_pcm_bytes = context->gpu_pcm_bytes,
        .gpu_name = started ? gpu_name(accelerator->gpu) : NULL,
        .gpu_problem = state == ACCELERATOR_FAILED ? accelerator->problem.message : NULL,
    };
    lock_release(&context->turn);
    return caller_export(stats, &ours, sizeof ours, "flacuda_stats", &failure)
               ? FLACUDA_OK
               : api_report(&failure);
}

// The threads' work, then their waits, then the kernels.
enum { ENTRY_COUNT = 2 * STAGE_COUNT + GPU_STAGE_COUNT };

static flacuda_stage stage_entry(const flacuda_context *context, int entry) {
    if (entry < 2 * STAGE_COUNT) {
        const int stage = entry % STAGE_COUNT;
        double work = context->seconds_in[stage], wait = context->seconds_waiting_for[stage];
        if (stage == STAGE_COLLECT || stage == STAGE_GPU_TAP) { // the thread is asleep
            wait += work;
            work = 0;
        }
        const bool is_wait = entry >= STAGE_COUNT;
        return (flacuda_stage){
            .name = stage_names[stage], .seconds = is_wait ? wait : work, .is_wait = is_wait};
    }
    const int kernel = entry - 2 * STAGE_COUNT;
    flacuda_stage stage = {.on_gpu = 1};
    for (unsigned i = 0; context->options.time_stages && i < MAX_EXECUTORS; i++)
        if (context->accelerator.executors[i]) {
            stage.name = gpu_stage_name(kernel);
            stage.seconds += gpu_executor_stage_seconds(context->accelerator.executors[i], kernel);
        }
    return stage;
}

// Stages that never ran are left out.
static bool find_stage(const flacuda_context *context, size_t index, flacuda_stage *stage,
                       struct failure *failure) {
    size_t count = 0;
    for (int entry = 0; entry < ENTRY_COUNT; entry++) {
        *stage = stage_entry(context, entry);
        if (stage->seconds > 0 && count++ == index)
            return true;
    }
    return fail(failure, FLACUDA_ERROR_ARGUMENT, "there are only %zu stages", count);
}

flacuda_status flacuda_get_stage(flacuda_context *context, size_t index, flacuda_stage *stage) {
    struct failure failure;
    if (!caller_require(context, "the context", &failure))
        return api_report(&failure);
    flacuda_stage ours;
    lock_take(&context->turn);
    const bool found = find_stage(context, index, &ours, &failure);
    lock_release(&context->turn);
    return found && caller_export(stage, &ours, sizeof ours, "flacuda_stage", &failure)
               ? FLACUDA_OK
               : api_report(&failure);
}
