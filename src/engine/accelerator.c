#include "engine/accelerator.h"

#include "base/portable.h"
#include "os/thread.h"

static_assert(MAX_EXECUTORS <= 32, "free_executors has a bit for each");

void accelerator_init(struct accelerator *accelerator, int device) {
    *accelerator = (struct accelerator){.device = device};
    accelerator_restore_executors(accelerator);
}

void accelerator_restore_executors(struct accelerator *accelerator) {
    accelerator->free_executors = UINT32_MAX >> (32 - MAX_EXECUTORS);
    accelerator->executor_count = MAX_EXECUTORS;
}

void accelerator_close(struct accelerator *accelerator) {
    for (unsigned executor = 0; executor < MAX_EXECUTORS; executor++)
        if (accelerator->executors[executor])
            gpu_executor_destroy(accelerator->executors[executor]);
    if (accelerator->gpu)
        gpu_close(accelerator->gpu);
}

static void *run_starter(void *argument) {
    struct accelerator *accelerator = argument;
    accelerator->gpu = gpu_open(accelerator->device, &accelerator->problem);
    accelerator->state = accelerator->gpu ? ACCELERATOR_READY : ACCELERATOR_FAILED;
    return NULL;
}

void accelerator_start(struct accelerator *accelerator) {
    accelerator->state = ACCELERATOR_STARTING;
    struct failure failure;
    accelerator->starter_joinable =
        thread_start(&accelerator->starter, run_starter, accelerator, &failure);
    if (!accelerator->starter_joinable)
        accelerator_give_up(accelerator, &failure);
}

void accelerator_settle(struct accelerator *accelerator) {
    if (accelerator->starter_joinable)
        thread_join(&accelerator->starter);
    accelerator->starter_joinable = false;
}

bool accelerator_open(struct accelerator *accelerator, struct failure *failure) {
    accelerator_settle(accelerator);
    if (accelerator->gpu)
        return true;
    accelerator->gpu = gpu_open(accelerator->device, failure);
    if (accelerator->gpu)
        accelerator->state = ACCELERATOR_READY;
    return accelerator->gpu != NULL;
}

void accelerator_give_up(struct accelerator *accelerator, const struct failure *failure) {
    if (accelerator->state == ACCELERATOR_FAILED)
        return;
    accelerator->problem = *failure;
    accelerator->state = ACCELERATOR_FAILED;
}

unsigned accelerator_take_executor(struct accelerator *accelerator) {
    const unsigned executor = (unsigned)__builtin_ctz(accelerator->free_executors);
    accelerator->free_executors &= ~(1u << executor);
    return executor;
}

void accelerator_return_executor(struct accelerator *accelerator, unsigned executor) {
    accelerator->free_executors |= 1u << executor;
}

// The time of all that stays on the host, were it spread evenly over the processors.
static double host_seconds(const struct workload *work, unsigned processors) {
    return (work->bytes / HOST_THREAD_RATE + work->verified_bytes / VERIFY_THREAD_RATE) /
           processors;
}

static double seconds_with_gpu(const struct workload *work, unsigned processors) {
    const double busiest = GREATER(host_seconds(work, processors), work->weighted_bytes / GPU_RATE);
    return GREATER(busiest, work->longest_hashed / MD5_STREAM_RATE) + GPU_LATENCY_SECONDS;
}

static double seconds_without_gpu(const struct workload *work, unsigned processors) {
    const double busy =
        host_seconds(work, processors) + work->weighted_bytes / CPU_THREAD_RATE / processors;
    return GREATER(busy, work->longest_hashed / MD5_STREAM_RATE);
}

double accelerator_saving(const struct workload *work, unsigned processors) {
    const double saving =
        seconds_without_gpu(work, processors) - seconds_with_gpu(work, processors);
    return GREATER(saving, 0);
}

bool accelerator_pays(const struct accelerator *accelerator, const struct workload *work,
                      unsigned processors) {
    if (accelerator->seconds_forgone > GPU_PATIENCE_SECONDS)
        return true;
    const double alone = seconds_without_gpu(work, processors);
    if (alone <= GPU_START_SECONDS)
        return false;
    const double share_left_after_start = 1 - GPU_START_SECONDS / alone;
    return accelerator_saving(work, processors) * share_left_after_start > GPU_COST_SECONDS;
}
