// The GPU back end. A lane is a CUDA stream with its device memory, and runs one job at a time;
// jobs on different lanes overlap. A lane belongs to one thread at a time.
#pragma once

#include "encode/model/job.h"
#include "gpu/gpu.h"
#include "gpu/stages.h"

struct gpu_lane;

// Takes about `GPU_LANE_BYTES_PER_PCM_BYTE * pcm_bytes` of scratch memory, or less if less is free.
// The lane runs jobs of any size, in as many passes as that memory needs.
enum { GPU_LANE_BYTES_PER_PCM_BYTE = 14 }; // one pass for CD audio at any level
struct gpu_lane *gpu_lane_create(struct gpu *gpu, size_t pcm_bytes, bool time_stages,
                                 struct failure *failure);
void gpu_lane_destroy(struct gpu_lane *lane);

// Work queued on this stream comes before the next job, and is done when that job is.
struct CUstream_st *gpu_lane_stream(const struct gpu_lane *lane);

// Queues the job and returns. Its PCM and output are pinned (gpu_pin) or on the device; its tables
// may be anywhere. Leave all of them alone until gpu_lane_wait returns.
bool gpu_lane_submit(struct gpu_lane *lane, struct job *job, struct failure *failure);

// Sleeps until the submitted job is done, and fills in its results. After either call fails, the
// GPU no longer touches the job, and its PCM is intact.
bool gpu_lane_wait(struct gpu_lane *lane, struct failure *failure);

// Totals by CUDA events, for a lane that times its stages.
double gpu_lane_stage_seconds(const struct gpu_lane *lane, int stage);
