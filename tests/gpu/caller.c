#include "caller.h"

static void enter(struct caller *caller) {
    struct failure failure;
    CHECK_THAT(gpu_enter(caller->gpu, &failure), "%s", failure.message);
}

struct caller caller_open(size_t bytes) {
    struct failure failure;
    int count;
    if (!gpu_count(&count, &failure)) {
        printf("skipped: %s\n", failure.message);
        exit(EXIT_SKIPPED);
    }
    struct caller caller = {.gpu = gpu_open(0, &failure), .bytes = bytes};
    CHECK_THAT(caller.gpu, "%s", failure.message);
    const struct cuda_driver *driver = gpu_driver(caller.gpu);
    CUdeviceptr memory;
    enter(&caller);
    CHECK(driver->cuStreamCreate(&caller.stream, CU_STREAM_NON_BLOCKING) == CUDA_SUCCESS);
    CHECK(driver->cuMemAlloc(&memory, bytes) == CUDA_SUCCESS);
    gpu_leave(caller.gpu);
    caller.memory = (uint8_t *)(uintptr_t)memory;
    return caller;
}

void caller_close(struct caller *caller) {
    enter(caller);
    gpu_driver(caller->gpu)->cuMemFree((uintptr_t)caller->memory);
    gpu_driver(caller->gpu)->cuStreamDestroy(caller->stream);
    gpu_leave(caller->gpu);
    gpu_close(caller->gpu);
}

void caller_upload(struct caller *caller, const void *from, size_t bytes) {
    const struct cuda_driver *driver = gpu_driver(caller->gpu);
    CHECK(bytes <= caller->bytes);
    enter(caller);
    CHECK(driver->cuMemcpyHtoDAsync((uintptr_t)caller->memory, from, bytes, caller->stream) ==
          CUDA_SUCCESS);
    gpu_leave(caller->gpu);
}

void caller_wait(struct caller *caller) {
    enter(caller);
    CHECK(gpu_driver(caller->gpu)->cuStreamSynchronize(caller->stream) == CUDA_SUCCESS);
    gpu_leave(caller->gpu);
}

void caller_download(struct caller *caller, void *to, size_t bytes) {
    const struct cuda_driver *driver = gpu_driver(caller->gpu);
    CHECK(bytes <= caller->bytes);
    enter(caller);
    CHECK(driver->cuMemcpyDtoHAsync(to, (uintptr_t)caller->memory, bytes, caller->stream) ==
          CUDA_SUCCESS);
    gpu_leave(caller->gpu);
    caller_wait(caller);
}

void device_read(struct gpu *gpu, CUstream stream, void *to, const void *from, size_t bytes) {
    CHECK(gpu_driver(gpu)->cuMemcpyDtoHAsync(to, (uintptr_t)from, bytes, stream) == CUDA_SUCCESS);
    CHECK(gpu_driver(gpu)->cuStreamSynchronize(stream) == CUDA_SUCCESS);
}

void device_write(struct gpu *gpu, CUstream stream, const void *to, const void *from,
                  size_t bytes) {
    CHECK(gpu_driver(gpu)->cuMemcpyHtoDAsync((uintptr_t)to, from, bytes, stream) == CUDA_SUCCESS);
    CHECK(gpu_driver(gpu)->cuStreamSynchronize(stream) == CUDA_SUCCESS);
}
