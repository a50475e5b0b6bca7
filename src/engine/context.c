#include "engine/context.h"

#include <stdlib.h>

#include "base/caller.h"
#include "base/portable.h"
#include "os/processors.h"
#include "pcm/md5.h"

flacuda_context *context_create(flacuda_context_options options, struct failure *failure) {
    const unsigned processors = processor_count();
    options.threads = LESSER(options.threads ? options.threads : processors, MAX_THREADS);
    flacuda_context *context = malloc(sizeof *context);
    struct worker *workers = calloc(options.threads, sizeof *workers);
    if (!context || !workers) {
        free(context);
        free(workers);
        fail_out_of_memory(failure);
        return NULL;
    }
    *context = (flacuda_context){
        .options = options,
        .processors = LESSER(processors, options.threads),
        .isa = best_isa(),
        .tap_width = md5_lane_count(best_isa()),
        .turn = LOCK_INITIALIZER,
        .lock = BRIEF_LOCK_INITIALIZER,
        .workers = workers,
    };
    condition_init(&context->wake_worker);
    condition_init(&context->wake_caller);
    job_pool_init(&context->jobs, options.threads);
    accelerator_init(&context->accelerator, options.device);
    if (options.backend == FLACUDA_BACKEND_CUDA &&
        !accelerator_open(&context->accelerator, failure)) {
        context_destroy(context);
        return NULL;
    }
    return context;
}

void context_destroy(flacuda_context *context) {
    lock_take(&context->lock);
    context->closing = true;
    condition_wake_all(&context->wake_worker);
    lock_release(&context->lock);
    for (unsigned i = 0; i < context->workers_started; i++) {
        struct worker *worker = &context->workers[i];
        thread_join(&worker->thread);
        cpu_decoder_destroy(worker->toolkit.decoder);
        cpu_encoder_destroy(worker->toolkit.encoder);
        verifier_destroy(worker->toolkit.verifier);
    }
    accelerator_settle(&context->accelerator);
    job_pool_free(&context->jobs);
    workspace_free(&context->workspace);
    accelerator_close(&context->accelerator);
    free(context->workers);
    free(context);
}

const atomic_bool *engine_cancel_flag(flacuda_context *context) {
    return &context->cancelled;
}

bool context_begin_call(flacuda_context *context, struct failure *failure) {
    if (!caller_require(context, "the context", failure))
        return false;
    lock_take(&context->turn);
    return !atomic_load(&context->cancelled) || context_end_call(context, false, failure);
}

bool context_end_call(flacuda_context *context, bool ok, struct failure *failure) {
    if (atomic_exchange(&context->cancelled, false))
        ok = fail_cancelled(failure);
    lock_release(&context->turn);
    return ok;
}

struct gpu *context_gpu(flacuda_context *context, struct failure *failure) {
    lock_take(&context->turn);
    struct gpu *gpu =
        accelerator_open(&context->accelerator, failure) ? context->accelerator.gpu : NULL;
    lock_release(&context->turn);
    return gpu;
}
