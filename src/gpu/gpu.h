// A GPU as the core sees it. Every call may come from any thread, and leaves that thread's current
// CUDA context as it found it. In a build without kernels, opening and counting fail and say so.
#pragma once

#include "base/failure.h"

struct gpu;

bool gpu_count(int *count, struct failure *failure);
bool gpu_describe(int index, flacuda_device_info *info, struct failure *failure);

// Loads the driver, retains the primary context and loads the kernels: about a third of a second.
struct gpu *gpu_open(int index, struct failure *failure);
void gpu_close(struct gpu *gpu);
const char *gpu_name(const struct gpu *gpu);

// Pins page-aligned host memory. Touched huge pages pin fastest.
bool gpu_pin(struct gpu *gpu, void *memory, size_t bytes, struct failure *failure);
void gpu_unpin(struct gpu *gpu, void *memory);
