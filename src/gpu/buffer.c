#include "gpu/buffer.h"

#include "base/portable.h"

bool device_buffer_reserve(struct gpu *gpu, struct device_buffer *buffer, size_t least,
                           size_t wanted, struct failure *failure) {
    if (least <= buffer->bytes)
        return true;
    device_buffer_release(gpu, buffer);
    for (;; wanted /= 2) {
        struct device_buffer grown = {.bytes = GREATER(wanted, least)};
        const CUresult result = gpu_driver(gpu)->cuMemAlloc(&grown.address, grown.bytes);
        if (result == CUDA_SUCCESS)
            *buffer = grown;
        if (result != CUDA_ERROR_OUT_OF_MEMORY || wanted <= least)
            return gpu_check(gpu, result, "allocate GPU memory", failure);
    }
}

void device_buffer_release(struct gpu *gpu, struct device_buffer *buffer) {
    if (buffer->address)
        gpu_driver(gpu)->cuMemFree(buffer->address);
    *buffer = (struct device_buffer){0};
}

bool gpu_allocate(struct gpu *gpu, size_t bytes, void **memory, struct failure *failure) {
    struct device_buffer buffer = {0};
    if (!gpu_enter(gpu, failure))
        return false;
    const bool ok = device_buffer_reserve(gpu, &buffer, bytes, 0, failure);
    gpu_leave(gpu);
    *memory = device_pointer(buffer.address);
    return ok;
}

void gpu_free(struct gpu *gpu, void *memory) {
    if (gpu_enter(gpu, &(struct failure){0})) {
        device_buffer_release(gpu, &(struct device_buffer){.address = (uintptr_t)memory});
        gpu_leave(gpu);
    }
}
