// An executor's insides, for the code in this folder that queues jobs on it. The GPU's context is
// current in every call.
#pragma once

#include "gpu/buffer.h"
#include "gpu/stopwatch.h"

// What CD audio needs for one pass up to level 11.
enum { SCRATCH_PER_PCM_BYTE = 14 };

struct gpu_executor {
    struct gpu *gpu;
    const struct cuda_driver *cuda;
    CUstream stream;
    CUevent done;
    struct stopwatch stopwatch;
    struct device_buffer scratch;
    struct device_buffer output; // where frames wait until their size is known, to be copied out
    struct device_buffer pcm;    // for a caller's clips that have to be converted

    // Pinned host memory for a job's tables, which kernels reach at `device_tables`.
    uint8_t *tables, *device_tables;
    size_t table_bytes;
};

// Growing loses the contents.
bool executor_reserve_tables(struct gpu_executor *executor, size_t bytes, struct failure *failure);

// These three only queue the copy.
bool executor_copy_within(struct gpu_executor *executor, const void *to, const void *from,
                          size_t bytes, struct failure *failure);
bool executor_copy_in(struct gpu_executor *executor, const void *to, const void *from, size_t bytes,
                      struct failure *failure);
bool executor_copy_out(struct gpu_executor *executor, void *to, const void *from, size_t bytes,
                       struct failure *failure);

// Marks the end of the work that executor_await waits for. `action` names that work in a failure.
bool executor_mark_done(struct gpu_executor *executor, struct failure *failure);
bool executor_await(struct gpu_executor *executor, const char *action, struct failure *failure);

// Ends what gpu_enter began, and returns `ok`. After a failure it first lets queued work drain.
bool executor_leave(struct gpu_executor *executor, bool ok);
