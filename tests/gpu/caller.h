// Plays a program that has audio on the GPU.
#pragma once

#include "engine/support.h"
#include "gpu/device.h"

struct caller {
    struct gpu *gpu;
    CUstream stream;
    uint8_t *memory; // on the device
    size_t bytes;
};

// Exits as skipped if there is no GPU.
struct caller caller_open(size_t bytes);
void caller_close(struct caller *caller);

// Copies within a CUDA stream of the current context, and waits for all that it has queued.
void device_read(struct gpu *gpu, CUstream stream, void *to, const void *from, size_t bytes);
void device_write(struct gpu *gpu, CUstream stream, const void *to, const void *from, size_t bytes);

// Queues a copy to the start of its memory, and does not wait for it.
void caller_upload(struct caller *caller, const void *from, size_t bytes);
void caller_wait(struct caller *caller);
// Copies from the start of its memory, and waits.
void caller_download(struct caller *caller, void *to, size_t bytes);
