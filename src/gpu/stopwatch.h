// Times the stages on one CUDA stream, by events. The GPU's context is current in every call.
#pragma once

#include "gpu/device.h"
#include "gpu/stages.h"

enum { STOPWATCH_MARKS = 128 };

// One that is all zero is off, and its calls do nothing.
struct stopwatch {
    struct gpu *gpu;
    CUstream stream;
    CUevent events[STOPWATCH_MARKS];
    enum gpu_stage stages[STOPWATCH_MARKS];
    int marks; // events that are recorded and not yet read
    double seconds[GPU_STAGE_COUNT];
};

bool stopwatch_start(struct stopwatch *stopwatch, struct gpu *gpu, CUstream stream,
                     struct failure *failure);
void stopwatch_release(struct stopwatch *stopwatch);

// Charges the work that was queued since the last mark to `stage`.
bool stopwatch_mark(struct stopwatch *stopwatch, enum gpu_stage stage, struct failure *failure);

// Waits for the last mark, and adds the times up to it to `seconds`.
bool stopwatch_read(struct stopwatch *stopwatch, struct failure *failure);
