#include "engine/context.h"

#include <stdlib.h>

#include "api/api.h"
#include "base/portable.h"
#include "engine/verify.h"
#include "os/processors.h"

flacuda_status flacuda_device_count(int *count) {
    struct failure failure;
    if (!caller_require(count, "count", &failure))
        return api_report(&failure);
    *count = 0;
    return gpu_count(count, &failure) ? FLACUDA_OK : api_report(&failure);
}

flacuda_status flacuda_get_device_info(int device, flacuda_device_info *info) {
    struct failure failure;
    flacuda_device_info ours = {.size = sizeof ours};
    return gpu_describe(device, &ours, &failure) &&
                   caller_export(info, &ours, sizeof ours, "flacuda_device_info", &failure)
               ? FLACUDA_OK
               : api_report(&failure);
}

static bool import_options(flacuda_context_options *ours, const flacuda_context_options *theirs,
                           struct failure *failure) {
    *ours = (flacuda_context_options){.size = sizeof *ours};
    if (!caller_import(ours, sizeof *ours, theirs, "flacuda_context_options", failure))
        return false;
    if ((unsigned)ours->backend > FLACUDA_BACKEND_CUDA)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "%d is not a back end", ours->backend);
    if (ours->device < 0)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "%d is not a device number", ours->device);
    return true;
}

static flacuda_context *create(flacuda_context_options *options, struct failure *failure) {
    const unsigned processors = processor_count();
    options->threads = LESSER(options->threads ? options->threads : processors, MAX_THREADS);
    flacuda_context *context = malloc(sizeof *context);
    struct worker *workers = calloc(options->threads, sizeof *workers);
    if (!context || !workers) {
        free(context);
        free(workers);
        fail_out_of_memory(failure);
        return NULL;
    }
    *context = (flacuda_context){
        .options = *options,
        .processors = LESSER(processors, options->threads),
        .isa = best_isa(),
        .turn = LOCK_INITIALIZER,
        // It is held so briefly that a short spin beats a sleep.
        .lock = BRIEF_LOCK_INITIALIZER,
        .wake_worker = CONDITION_INITIALIZER,
        .wake_caller = CONDITION_INITIALIZER,
        .workers = workers,
    };
    slot_pool_init(&context->slots, options->threads);
    accelerator_init(&context->accelerator, options->device);
    if (options->backend == FLACUDA_BACKEND_CUDA &&
        !accelerator_open(&context->accelerator, failure)) {
        flacuda_context_destroy(context);
        return NULL;
    }
    return context;
}

flacuda_status flacuda_context_create(const flacuda_context_options *options,
                                      flacuda_context **context) {
    struct failure failure;
    flacuda_context_options ours;
    if (!caller_require(context, "the place for the context", &failure))
        return api_report(&failure);
    *context = import_options(&ours, options, &failure) ? create(&ours, &failure) : NULL;
    return *context ? FLACUDA_OK : api_report(&failure);
}

void flacuda_context_destroy(flacuda_context *context) {
    if (!context)
        return;
    lock_take(&context->lock);
    context->closing = true;
    condition_wake_all(&context->wake_worker);
    lock_release(&context->lock);
    for (unsigned i = 0; i < context->workers_started; i++) {
        struct worker *worker = &context->workers[i];
        thread_join(&worker->thread);
        if (worker->encoder)
            cpu_encoder_destroy(worker->encoder);
        verifier_destroy(worker->verifier);
    }
    accelerator_settle(&context->accelerator);
    slot_pool_free(&context->slots);
    accelerator_close(&context->accelerator);
    free(context->workers);
    free(context);
}

void flacuda_cancel(flacuda_context *context) {
    if (context)
        atomic_store(&context->cancelled, true);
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

struct gpu *engine_gpu(flacuda_context *context, struct failure *failure) {
    lock_take(&context->turn);
    struct gpu *gpu =
        accelerator_open(&context->accelerator, failure) ? context->accelerator.gpu : NULL;
    lock_release(&context->turn);
    return gpu;
}

flacuda_backend engine_backend(const flacuda_context *context) {
    return context->options.backend;
}
