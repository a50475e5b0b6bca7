// Callers' clips in device memory: checks them, hashes them, zeros them, and copies them to
// and from the host.
#pragma once

#include "gpu/gpu.h"
#include "pcm/device_clip.h"

struct gpu_clips;

// Waits for the work on `caller_stream`.
struct gpu_clips *gpu_clips_create(struct gpu *gpu, const struct clip_layout *layout,
                                   void *caller_stream, struct failure *failure);
// Once it returns, no kernel that it started reads the caller's memory.
void gpu_clips_destroy(struct gpu_clips *clips);

// Refuses a clip that a kernel would fault on, since that would ruin the caller's CUDA context.
bool gpu_clips_check(struct gpu_clips *clips, const struct clip_source *source,
                     struct failure *failure);

// These two wait for their copy, and may be called from several threads at once.
bool gpu_clips_copy(struct gpu_clips *clips, void *to_host, const void *from_device, size_t bytes,
                    struct failure *failure);
bool gpu_clips_upload(struct gpu_clips *clips, void *to_device, const void *from_host, size_t bytes,
                      struct failure *failure);

// Has checked memory filled with zeros, by the time that gpu_clips_finish_zeroing returns.
bool gpu_clips_zero(struct gpu_clips *clips, void *memory, size_t bytes, struct failure *failure);
bool gpu_clips_finish_zeroing(struct gpu_clips *clips, struct failure *failure);

// Starts hashing a table of checked clips, all at once.
bool gpu_clips_start_hashing(struct gpu_clips *clips, const struct device_clip *table,
                             uint32_t count, struct failure *failure);
// Waits for that, and fetches the table with its MD5s.
bool gpu_clips_finish_hashing(struct gpu_clips *clips, struct device_clip *table, uint32_t count,
                              struct failure *failure);
