// The GPU back end's decoder.
#pragma once

#include "decode/job.h"
#include "gpu/gpu.h"

// Queues a job that has frames, and returns. Its `pcm` is pinned (gpu_pin), and its `flac` is
// copied faster if that is too. Leave all of it alone until gpu_decode_wait returns.
bool gpu_decode_submit(struct gpu_executor *executor, struct decode_job *job,
                       struct failure *failure);

// Sleeps until the job is done, and fills in its verdicts. Bytes of `pcm` between the frames' parts
// may have changed. After either call fails, the GPU no longer touches the job.
bool gpu_decode_wait(struct gpu_executor *executor, struct decode_job *job,
                     struct failure *failure);
