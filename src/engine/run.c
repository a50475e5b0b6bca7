// The calling thread does none of a run's work. It starts the workers and the GPU when they are
// asked for, reports progress, and waits.
#include "engine/run.h"

#include "os/thread.h"

#define PROGRESS_SECONDS 0.1

static void run_init(struct run *run, flacuda_context *context, struct stream_list *list) {
    *run = (struct run){.context = context, .list = list, .accounted_until = monotonic_seconds()};
    run->descriptors =
        list->in_memory
            ? (struct descriptor_budget){.open_streams = MAX_OPEN_STREAMS, .can_start_gpu = true}
            : descriptor_budget_for(list->count, context->options.threads);
}

void run_fail(struct run *run, const struct failure *failure) {
    if (run->failed)
        return;
    run->failure = *failure;
    run->failed = true;
    // The other streams have segments under way, which will advance them.
    while (run->readable.count)
        stream_advance(run, OWNER_OF(run->readable.first, struct open_stream, read_link));
}

bool run_uses_gpu(const struct run *run) {
    const flacuda_context *context = run->context;
    return context->options.backend != FLACUDA_BACKEND_CPU &&
           context->accelerator.state == ACCELERATOR_READY;
}

size_t run_pool_budget(const struct run *run) {
    return run_uses_gpu(run) ? GPU_POOL_BYTES : CPU_POOL_BYTES;
}

static void start_worker(struct run *run) {
    flacuda_context *context = run->context;
    struct worker *worker = &context->workers[context->workers_started];
    struct failure failure;
    worker->context = context;
    lock_release(&context->lock);
    const bool started = thread_start(&worker->thread, worker_main, worker, &failure);
    lock_take(&context->lock);
    if (started) {
        context->workers_started++;
    } else {
        context->workers_wanted = context->workers_started;
        run_fail(run, &failure);
        condition_wake_one(&context->wake_worker);
    }
}

static void start_gpu(flacuda_context *context) {
    lock_release(&context->lock);
    accelerator_start(&context->accelerator);
    lock_take(&context->lock);
}

static void report_progress(struct run *run) {
    const uint64_t done = run->pcm_bytes_done;
    const double seen = (double)run->streams_opened / (double)run->list->count;
    const double fraction = run->has_unknown_length ? -1
                            : run->work.bytes > 0   ? seen * (double)done / run->work.bytes
                                                    : seen;
    lock_release(&run->context->lock);
    const bool go_on = run->list->progress(run->list, done, fraction);
    lock_take(&run->context->lock);
    // Only a cancel reaches a thread that is waiting for a pipe.
    if (!go_on)
        atomic_store(&run->context->cancelled, true);
}

// If not even one worker would start, nothing was opened or read, and there is nothing to drain.
static bool is_over(const struct run *run) {
    if (run->failed && run->context->workers_started == 0)
        return true;
    return run->threads_busy == 0 && !schedule_has_task(run);
}

static bool supervise(struct run *run, struct failure *failure) {
    flacuda_context *context = run->context;
    double next_progress = monotonic_seconds() + PROGRESS_SECONDS;
    context->run = run;
    schedule_wake_worker(context);
    while (!is_over(run) || context->accelerator.state == ACCELERATOR_WANTED) {
        if (context->accelerator.state == ACCELERATOR_WANTED) {
            start_gpu(context);
        } else if (context->workers_started < context->workers_wanted) {
            start_worker(run);
        } else if (!run->list->progress || run->failed) {
            condition_wait(&context->wake_caller, &context->lock);
        } else if (monotonic_seconds() < next_progress) {
            condition_wait_until(&context->wake_caller, &context->lock, next_progress);
        } else {
            report_progress(run);
            next_progress = monotonic_seconds() + PROGRESS_SECONDS;
        }
    }
    context->run = NULL;
    context->workers_wanted = context->workers_started;
    context->accelerator.seconds_forgone += accelerator_saving(&run->work, context->processors);
    if (run->failed)
        *failure = run->failure;
    return !run->failed;
}

bool engine_run(flacuda_context *context, struct stream_list *list, struct failure *failure) {
    if (!context_begin_call(context, failure))
        return false;
    struct run run;
    run_init(&run, context, list);
    lock_take(&context->lock);
    accelerator_restore_executors(&context->accelerator);
    const bool ok = supervise(&run, failure);
    lock_release(&context->lock);
    return context_end_call(context, ok, failure);
}

bool engine_run_part(flacuda_context *context, struct stream *stream, uint64_t start, uint64_t end,
                     struct failure *failure) {
    struct stream_list nothing_to_open = {.in_memory = true};
    struct open_stream open = {.stream = stream, .stays_open = true};
    struct run run;
    run_init(&run, context, &nothing_to_open);
    lock_take(&context->lock);
    stream_start(&run, &open, start, end);
    const bool ok = supervise(&run, failure);
    lock_release(&context->lock);
    if (ok && open.failed)
        *failure = open.failure;
    return ok && !open.failed;
}
