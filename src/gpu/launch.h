// The kernels of one pass, in order.
#pragma once

#include "encode/model/pass.h"
#include "gpu/stopwatch.h"

// The GPU's context is current.
bool launch_pass(struct gpu *gpu, CUstream stream, struct stopwatch *stopwatch,
                 const struct pass *pass, struct failure *failure);
