#include "gpu/stopwatch.h"

static bool check(const struct stopwatch *stopwatch, CUresult result, struct failure *failure) {
    return gpu_check(stopwatch->gpu, result, "time the GPU's work", failure);
}

bool stopwatch_start(struct stopwatch *stopwatch, struct gpu *gpu, CUstream stream,
                     struct failure *failure) {
    *stopwatch = (struct stopwatch){.gpu = gpu, .stream = stream};
    for (int i = 0; i < STOPWATCH_MARKS; i++)
        if (!check(stopwatch,
                   gpu_driver(gpu)->cuEventCreate(&stopwatch->events[i], CU_EVENT_DEFAULT),
                   failure))
            return false;
    return true;
}

void stopwatch_release(struct stopwatch *stopwatch) {
    for (int i = 0; i < STOPWATCH_MARKS && stopwatch->events[i]; i++)
        gpu_driver(stopwatch->gpu)->cuEventDestroy(stopwatch->events[i]);
}

bool stopwatch_mark(struct stopwatch *stopwatch, enum gpu_stage stage, struct failure *failure) {
    if (!stopwatch->gpu)
        return true;
    CUevent event = stopwatch->events[stopwatch->marks];
    stopwatch->stages[stopwatch->marks++] = stage;
    const bool recorded = check(
        stopwatch, gpu_driver(stopwatch->gpu)->cuEventRecord(event, stopwatch->stream), failure);
    if (!recorded) {
        stopwatch->marks = 0;
        return false;
    }
    return stopwatch->marks < STOPWATCH_MARKS ||
           (stopwatch_read(stopwatch, failure) &&
            stopwatch_mark(stopwatch, GPU_STAGE_NONE, failure));
}

bool stopwatch_read(struct stopwatch *stopwatch, struct failure *failure) {
    const int marks = stopwatch->marks;
    stopwatch->marks = 0;
    if (!marks)
        return true;
    const struct cuda_driver *cuda = gpu_driver(stopwatch->gpu);
    if (!check(stopwatch, cuda->cuEventSynchronize(stopwatch->events[marks - 1]), failure))
        return false;
    for (int i = 1; i < marks; i++) {
        float milliseconds;
        if (!check(stopwatch,
                   cuda->cuEventElapsedTime(&milliseconds, stopwatch->events[i - 1],
                                            stopwatch->events[i]),
                   failure))
            return false;
        if (stopwatch->stages[i] != GPU_STAGE_NONE)
            stopwatch->seconds[stopwatch->stages[i]] += milliseconds / 1e3;
    }
    return true;
}
