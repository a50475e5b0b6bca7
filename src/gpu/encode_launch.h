// The encoder's kernels, in the order in which a pass needs them.
#pragma once

#include "encode/model/pass.h"
#include "gpu/stopwatch.h"

// Queues them all on a CUDA stream, and returns without waiting. The GPU's context must be current.
bool encode_launch(struct gpu *gpu, CUstream stream, struct stopwatch *stopwatch,
                   const struct pass *pass, struct failure *failure);
