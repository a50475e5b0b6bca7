// The GPU back end's encoder.
#pragma once

#include "encode/model/job.h"
#include "gpu/gpu.h"

// The size to give a plan's jobs, on executors that were made for `pcm_bytes`. A pass takes nearly
// as long when it is part full, so this is less if that saves one.
size_t gpu_encode_job_bytes(const struct plan *plan, size_t pcm_bytes);

// Queues a job that has samples, in as many passes as the executor's memory needs, and returns.
// What it has in host memory is pinned (gpu_pin), but for its tables. Leave all of it alone until
// gpu_encode_wait returns.
bool gpu_encode_submit(struct gpu_executor *executor, struct encode_job *job,
                       struct failure *failure);

// Sleeps until the job is done, and fills in its results: `has_misfit`, or else frames that were
// checked to decode to the PCM. After either call fails, the GPU no longer touches the job, and its
// PCM is intact.
bool gpu_encode_wait(struct gpu_executor *executor, struct encode_job *job,
                     struct failure *failure);
