#include "gpu/executor.h"

#include <stdlib.h>

#include "base/portable.h"

static bool start(struct gpu_executor *executor, size_t pcm_bytes, bool time_stages,
                  struct failure *failure) {
    struct gpu *gpu = executor->gpu;
    const char *action = "set up the GPU";
    const unsigned event_flags = CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING;
    return gpu_check(gpu, executor->cuda->cuStreamCreate(&executor->stream, CU_STREAM_NON_BLOCKING),
                     action, failure) &&
           gpu_check(gpu, executor->cuda->cuEventCreate(&executor->done, event_flags), action,
                     failure) &&
           (!time_stages ||
            stopwatch_start(&executor->stopwatch, gpu, executor->stream, failure)) &&
           device_buffer_reserve(gpu, &executor->output, pcm_bytes + pcm_bytes / 4, 0, failure) &&
           device_buffer_reserve(gpu, &executor->scratch, pcm_bytes,
                                 SCRATCH_PER_PCM_BYTE * pcm_bytes, failure);
}

struct gpu_executor *gpu_executor_create(struct gpu *gpu, size_t pcm_bytes, bool time_stages,
                                         struct failure *failure) {
    struct gpu_executor *executor = calloc(1, sizeof *executor);
    if (!executor) {
        fail_out_of_memory(failure);
        return NULL;
    }
    executor->gpu = gpu;
    executor->cuda = gpu_driver(gpu);
    bool started = false;
    if (gpu_enter(gpu, failure)) {
        started = start(executor, pcm_bytes, time_stages, failure);
        gpu_leave(gpu);
    }
    if (started)
        return executor;
    gpu_executor_destroy(executor);
    return NULL;
}

static void release_tables(struct gpu_executor *executor) {
    if (executor->tables)
        executor->cuda->cuMemFreeHost(executor->tables);
    executor->tables = NULL;
    executor->table_bytes = 0;
}

void gpu_executor_destroy(struct gpu_executor *executor) {
    struct failure ignored;
    if (executor && gpu_enter(executor->gpu, &ignored)) {
        stopwatch_release(&executor->stopwatch);
        release_tables(executor);
        device_buffer_release(executor->gpu, &executor->scratch);
        device_buffer_release(executor->gpu, &executor->output);
        device_buffer_release(executor->gpu, &executor->pcm);
        if (executor->done)
            executor->cuda->cuEventDestroy(executor->done);
        if (executor->stream)
            executor->cuda->cuStreamDestroy(executor->stream);
        gpu_leave(executor->gpu);
    }
    free(executor);
}

double gpu_executor_stage_seconds(const struct gpu_executor *executor, int stage) {
    return executor->stopwatch.seconds[stage];
}

bool executor_reserve_tables(struct gpu_executor *executor, size_t bytes, struct failure *failure) {
    // Pinning is slow, so a usual job should never regrow them.
    enum { LEAST_TABLE_BYTES = 1 << 20 };
    if (bytes <= executor->table_bytes)
        return true;
    release_tables(executor);
    bytes = ROUND_UP(bytes, LEAST_TABLE_BYTES);
    void *tables;
    CUdeviceptr mapped;
    if (!gpu_check_pinning(
            executor->gpu,
            executor->cuda->cuMemHostAlloc(&tables, bytes, CU_MEMHOSTALLOC_DEVICEMAP), failure))
        return false;
    executor->tables = tables;
    if (!gpu_check(executor->gpu, executor->cuda->cuMemHostGetDevicePointer(&mapped, tables, 0),
                   "map memory for the GPU", failure))
        return false;
    executor->device_tables = device_pointer(mapped);
    executor->table_bytes = bytes;
    return true;
}

bool executor_copy_within(struct gpu_executor *executor, const void *to, const void *from,
                          size_t bytes, struct failure *failure) {
    return gpu_check(executor->gpu,
                     executor->cuda->cuMemcpyDtoDAsync((CUdeviceptr)to, (CUdeviceptr)from, bytes,
                                                       executor->stream),
                     "copy within the GPU", failure);
}

bool executor_copy_in(struct gpu_executor *executor, const void *to, const void *from, size_t bytes,
                      struct failure *failure) {
    return gpu_check(
        executor->gpu,
        executor->cuda->cuMemcpyHtoDAsync((CUdeviceptr)to, from, bytes, executor->stream),
        "copy to the GPU", failure);
}

bool executor_copy_out(struct gpu_executor *executor, void *to, const void *from, size_t bytes,
                       struct failure *failure) {
    return gpu_check(
        executor->gpu,
        executor->cuda->cuMemcpyDtoHAsync(to, (CUdeviceptr)from, bytes, executor->stream),
        "copy from the GPU", failure);
}

bool executor_mark_done(struct gpu_executor *executor, struct failure *failure) {
    return gpu_check(executor->gpu, executor->cuda->cuEventRecord(executor->done, executor->stream),
                     "queue work on the GPU", failure);
}

bool executor_await(struct gpu_executor *executor, const char *action, struct failure *failure) {
    return gpu_check(executor->gpu, executor->cuda->cuEventSynchronize(executor->done), action,
                     failure);
}

bool executor_leave(struct gpu_executor *executor, bool ok) {
    if (!ok)
        executor->cuda->cuStreamSynchronize(executor->stream);
    gpu_leave(executor->gpu);
    return ok;
}
