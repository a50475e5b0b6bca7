// Which task a free thread takes next, and when threads sleep, wake and start.
#include "base/portable.h"
#include "engine/run.h"
#include "os/thread.h"

typedef void task(struct run *run, struct worker *worker);

// A hash of few lanes takes as long as a full one, so it waits for the rest if more can come.
static bool taps_are_due(const struct run *run) {
    const unsigned full = LESSER(run->context->tap_width, run->unread_streams);
    return run->tappable.count >= GREATER(full, 1);
}

static bool should_open(const struct run *run) {
    const unsigned by_threads = STREAMS_PER_THREAD * run->context->options.threads;
    const unsigned wanted = LESSER(GREATER(by_threads, MIN_STREAMS), MAX_STREAMS);
    const unsigned opening = run->threads_in[STAGE_OPEN];
    return !run->failed && run->next_index < run->list->count &&
           run->unread_streams + opening < wanted &&
           run->open_streams + opening < run->descriptors.open_streams &&
           run->held_bytes < MAX_HELD_BY_STREAMS;
}

static bool can_read(const struct run *run) {
    return run->readable.count && job_pool_has_room(&run->context->jobs, run_pool_budget(run));
}

// Accepting and the hash lead, since nothing can make up for time that they lose. Then work goes
// before the work that feeds it, which frees buffers soonest. Collecting sleeps until the GPU is
// done, so it comes last unless a job needs the executor.
static task *next_task(const struct run *run) {
    const bool can_collect = run->to_collect.count;
    if (run->acceptable.count)
        return task_accept;
    if (taps_are_due(run))
        return task_tap;
    if (run->to_submit.count && run->context->accelerator.free_executors)
        return task_submit;
    if (run->tappable_alone.count)
        return task_tap_alone;
    if (run->writable.count)
        return task_write;
    if (run->to_destroy.count)
        return task_destroy_job;
    if (run->awaiting_gpu_taps.count && !run->threads_in[STAGE_GPU_TAP])
        return task_close_after_gpu_taps;
    if (run->closable.count)
        return task_close;
    if (run->to_verify.count)
        return task_verify;
    if (run->to_encode.count)
        return task_encode;
    if (run->to_decode.count)
        return task_decode;
    if (run->to_reread.count)
        return task_reread;
    if (run->to_submit.count && can_collect)
        return task_collect;
    if (should_open(run))
        return task_open;
    if (can_read(run))
        return task_read;
    if (run->tappable.count)
        return task_tap;
    return can_collect ? task_collect : NULL;
}

bool schedule_has_task(const struct run *run) {
    return next_task(run) != NULL;
}

void schedule_wake_worker(flacuda_context *context) {
    if (context->workers_asleep) {
        condition_wake_one(&context->wake_worker);
    } else if (context->workers_wanted < context->options.threads && !context->run->failed) {
        context->workers_wanted++;
        condition_wake_one(&context->wake_caller);
    }
}

// Charges the time since the last change to the stages at work. Threads with nothing to do are
// waiting for the first of these that is running: the ones that cannot be shared come first.
static void account_time(struct run *run) {
    static const enum stage suspects[STAGE_COUNT] = {
        STAGE_TAP,    STAGE_LONE_TAP, STAGE_ACCEPT,  STAGE_WRITE,  STAGE_READ,
        STAGE_OPEN,   STAGE_COLLECT,  STAGE_GPU_TAP, STAGE_SUBMIT, STAGE_DECODE,
        STAGE_ENCODE, STAGE_VERIFY,   STAGE_CLOSE,
    };
    flacuda_context *context = run->context;
    const double now = monotonic_seconds(), elapsed = now - run->accounted_until;
    run->accounted_until = now;
    unsigned idle = context->options.threads - run->threads_busy;
    for (size_t i = 0; i < COUNT_OF(suspects); i++) {
        const enum stage stage = suspects[i];
        if (run->threads_in[stage]) {
            context->seconds_in[stage] += elapsed * run->threads_in[stage];
            context->seconds_waiting_for[stage] += elapsed * idle;
            idle = 0;
        }
    }
}

// Each thread that takes a task wakes one more if any work is left, so they all start in a chain.
void task_leave_lock(struct run *run, enum stage stage) {
    account_time(run);
    run->threads_in[stage]++;
    run->threads_busy++;
    if (schedule_has_task(run))
        schedule_wake_worker(run->context);
    lock_release(&run->context->lock);
}

void task_retake_lock(struct run *run, enum stage stage) {
    lock_take(&run->context->lock);
    account_time(run);
    run->threads_in[stage]--;
    run->threads_busy--;
}

static bool do_next_task(struct run *run, struct worker *worker) {
    if (atomic_load(&run->context->cancelled) && !run->failed) {
        struct failure failure;
        fail_cancelled(&failure);
        run_fail(run, &failure);
    }
    task *next = next_task(run);
    if (next)
        next(run, worker);
    else if (run->threads_busy == 0)
        condition_wake_one(&run->context->wake_caller);
    return next != NULL;
}

void *worker_main(void *worker) {
    flacuda_context *context = ((struct worker *)worker)->context;
    lock_take(&context->lock);
    while (!context->closing) {
        if (context->run && do_next_task(context->run, worker))
            continue;
        context->workers_asleep++;
        condition_wait(&context->wake_worker, &context->lock);
        context->workers_asleep--;
    }
    lock_release(&context->lock);
    return NULL;
}
