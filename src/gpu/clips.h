// Callers' clips in device memory: checks them, hashes them, and gathers them into jobs.
// gpu_clips_copy and gpu_clips_import may be called from several threads at once.
#pragma once

#include "gpu/lane.h"
#include "pcm/device_clip.h"

struct gpu_clips;

// Waits for the work on `caller_stream`. Each of `buffer_count` buffers is allocated at its first
// use, with room for a job of `job_bytes` or more.
struct gpu_clips *gpu_clips_create(struct gpu *gpu, const struct clip_layout *layout,
                                   void *caller_stream, unsigned buffer_count, size_t job_bytes,
                                   struct failure *failure);
// Once it returns, no kernel reads the caller's memory.
void gpu_clips_destroy(struct gpu_clips *clips);

// Refuses a clip that a kernel would fault on, since that would ruin the caller's CUDA context.
bool gpu_clips_check(struct gpu_clips *clips, const struct clip_source *source,
                     struct failure *failure);

bool gpu_clips_copy(struct gpu_clips *clips, void *to_host, const void *from_device, size_t bytes,
                    struct failure *failure);

// Sends a table of checked clips to the device, and starts hashing them all if `md5` is set.
bool gpu_clips_begin(struct gpu_clips *clips, const struct device_clip *table, uint32_t count,
                     bool md5, struct failure *failure);

// Points the job at a buffer, and queues on the lane the kernel that fills it. `table_indices` has
// each segment's clip. The buffer is in use until the job is done.
bool gpu_clips_import(struct gpu_clips *clips, unsigned buffer, struct gpu_lane *lane,
                      struct job *job, const uint32_t *table_indices, struct failure *failure);

// Waits for the hashes, and fetches the table with its results. The jobs must be done.
bool gpu_clips_end(struct gpu_clips *clips, struct device_clip *table, uint32_t count,
                   struct failure *failure);
