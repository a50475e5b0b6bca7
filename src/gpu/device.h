// A GPU as the rest of this folder sees it. The driver's table and types are in driver.h.
#pragma once

#include "gpu/driver.h"
#include "gpu/gpu.h"
#include "gpu/kernel_table.h"

// The driver's calls, each under its documented name: `cuMemAlloc`, `cuEventRecord`.
const struct cuda_driver *gpu_driver(const struct gpu *gpu);

// Makes the GPU's context current, until the matching gpu_leave. The calls below need it.
bool gpu_enter(struct gpu *gpu, struct failure *failure);
void gpu_leave(struct gpu *gpu);

// True for CUDA_SUCCESS. Otherwise says, with a remedy, why `action` ("copy to the GPU") failed.
bool gpu_check(const struct gpu *gpu, CUresult result, const char *action, struct failure *failure);
// The same for a call that pins host memory, where a shortage need not be the GPU's.
bool gpu_check_pinning(const struct gpu *gpu, CUresult result, struct failure *failure);

// Queues a kernel on a CUDA stream, unless `groups` is 0. Every kernel takes one struct by value,
// which `argument` points to, has a one-dimensional grid and uses no dynamic shared memory.
bool gpu_launch(struct gpu *gpu, CUstream stream, enum gpu_kernel kernel, uint32_t groups,
                uint32_t threads_per_group, const void *argument, struct failure *failure);

struct address_range {
    uintptr_t start, end;
};

// The allocation around an address; empty unless it is this GPU's memory and our kernels reach it.
bool gpu_find_allocation(struct gpu *gpu, uintptr_t address, struct address_range *allocation,
                         struct failure *failure);
