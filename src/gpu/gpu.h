// A GPU as the engine sees it. Every call may come from any thread, and leaves that thread's
// current CUDA context as it found it. In a build without kernels, opening and counting fail and
// say so.
#pragma once

#include "base/failure.h"
#include "gpu/stages.h"

struct gpu;

bool gpu_count(int *count, struct failure *failure);
bool gpu_driver_version(int *major, int *minor, struct failure *failure);
bool gpu_describe(int index, flacuda_device_info *info, struct failure *failure);

// Loads the driver, retains the primary context and loads the kernels: about a third of a second.
struct gpu *gpu_open(int index, struct failure *failure);
void gpu_close(struct gpu *gpu);
const char *gpu_name(const struct gpu *gpu);

// Pins page-aligned host memory. Touched huge pages pin fastest.
bool gpu_pin(struct gpu *gpu, void *memory, size_t bytes, struct failure *failure);
void gpu_unpin(struct gpu *gpu, void *memory);

// Device memory for a caller. Freeing it waits for the GPU's queued work.
bool gpu_allocate(struct gpu *gpu, size_t bytes, void **memory, struct failure *failure);
void gpu_free(struct gpu *gpu, void *memory);

// An executor is a CUDA stream with its device memory, and runs one job at a time; jobs on
// different executors overlap. It belongs to one thread at a time.
struct gpu_executor;

// Takes memory for jobs of `pcm_bytes`, or less if less is free.
struct gpu_executor *gpu_executor_create(struct gpu *gpu, size_t pcm_bytes, bool time_stages,
                                         struct failure *failure);
void gpu_executor_destroy(struct gpu_executor *executor);

// A total by CUDA events, for an executor that times its stages.
double gpu_executor_stage_seconds(const struct gpu_executor *executor, int stage);
