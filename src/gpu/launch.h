// The kernels of one pass, in order.
#pragma once

#include "gpu/stopwatch.h"
#include "model/pass.h"

// The GPU's context is current.
bool launch_pass(struct gpu *gpu, CUstream stream, struct stopwatch *stopwatch,
                 const struct pass *pass, struct failure *failure);
