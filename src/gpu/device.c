#include "gpu/device.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/portable.h"
#include "gpu/fat_binary.h"

struct gpu {
    struct cuda_driver driver;
    int index;
    CUdevice device;
    flacuda_device_info info;
    CUcontext context;
    CUmodule module;
    _Atomic(CUfunction) kernels[GPU_KERNEL_COUNT]; // each is NULL until its first launch
};

const struct cuda_driver *gpu_driver(const struct gpu *gpu) {
    return &gpu->driver;
}

const char *gpu_name(const struct gpu *gpu) {
    return gpu->info.name;
}

bool gpu_check(const struct gpu *gpu, CUresult result, const char *action,
               struct failure *failure) {
    return driver_check(&gpu->driver, result, action, failure);
}

bool gpu_check_pinning(const struct gpu *gpu, CUresult result, struct failure *failure) {
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return fail(failure, FLACUDA_ERROR_DEVICE,
                    "cannot pin host memory for the GPU; free some host or GPU memory, or use the "
                    "cpu back end");
    return gpu_check(gpu, result, "pin host memory for the GPU", failure);
}

bool gpu_enter(struct gpu *gpu, struct failure *failure) {
    return gpu_check(gpu, gpu->driver.cuCtxPushCurrent(gpu->context), "use the GPU", failure);
}

void gpu_leave(struct gpu *gpu) {
    CUcontext ours;
    gpu->driver.cuCtxPopCurrent(&ours);
}

static bool start_and_count(struct cuda_driver *driver, int *count, struct failure *failure) {
    if (!gpu_fat_binary()->bytes) {
        fail(failure, FLACUDA_ERROR_DEVICE,
             "this flacuda was built without CUDA; rebuild it with the CUDA toolkit's nvcc on the "
             "PATH, or use the cpu back end");
        return false;
    }
    return driver_start(driver, gpu_fat_binary()->cuda_major, failure) &&
           driver_check(driver, driver->cuDeviceGetCount(count), "count the GPUs", failure);
}

bool gpu_count(int *count, struct failure *failure) {
    struct cuda_driver driver;
    return start_and_count(&driver, count, failure);
}

bool gpu_driver_version(int *major, int *minor, struct failure *failure) {
    struct cuda_driver driver;
    if (!driver_start(&driver, 0, failure))
        return false;
    *major = driver.cuda_major;
    *minor = driver.cuda_minor;
    return true;
}

static CUresult query(const struct cuda_driver *driver, int index, CUdevice *device,
                      flacuda_device_info *info) {
    size_t bytes = 0;
    CUresult result = driver->cuDeviceGet(device, index);
    if (result == CUDA_SUCCESS)
        result = driver->cuDeviceGetName(info->name, sizeof info->name, *device);
    if (result == CUDA_SUCCESS)
        result = driver->cuDeviceTotalMem(&bytes, *device);
    if (result == CUDA_SUCCESS)
        result = driver->cuDeviceGetAttribute(
            &info->compute_major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, *device);
    if (result == CUDA_SUCCESS)
        result = driver->cuDeviceGetAttribute(
            &info->compute_minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, *device);
    info->memory_bytes = bytes;
    return result;
}

static bool find_device(struct cuda_driver *driver, int index, CUdevice *device,
                        flacuda_device_info *info, struct failure *failure) {
    int count = 0;
    if (!start_and_count(driver, &count, failure))
        return false;
    if (index < 0 || index >= count)
        return fail(failure, FLACUDA_ERROR_DEVICE,
                    "there is no GPU %d: the driver finds %d, numbered from 0; choose another, or "
                    "use the cpu back end",
                    index, count);
    return driver_check(driver, query(driver, index, device, info), "identify the GPU", failure);
}

bool gpu_describe(int index, flacuda_device_info *info, struct failure *failure) {
    struct cuda_driver driver;
    CUdevice device;
    return find_device(&driver, index, &device, info, failure);
}

static bool check_capability(const flacuda_device_info *info, struct failure *failure) {
    const int oldest = gpu_fat_binary()->oldest_capability;
    if (info->compute_major * 10 + info->compute_minor >= oldest)
        return true;
    return fail(failure, FLACUDA_ERROR_DEVICE,
                "the %s is too old: it has compute capability %d.%d and this build needs %d.%d; "
                "choose a newer GPU, or use the cpu back end",
                info->name, info->compute_major, info->compute_minor, oldest / 10, oldest % 10);
}

static CUresult retain_context(struct gpu *gpu, CUcontext *context) {
    const CUresult result = gpu->driver.cuDevicePrimaryCtxRetain(context, gpu->device);
    // The driver gives no cause where an administrator has closed the GPU to compute work.
    int mode = 0;
    if (result == CUDA_ERROR_UNKNOWN)
        gpu->driver.cuDeviceGetAttribute(&mode, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, gpu->device);
    return mode == CU_COMPUTEMODE_PROHIBITED ? CUDA_ERROR_DEVICE_UNAVAILABLE : result;
}

static bool load_kernels(struct gpu *gpu, struct failure *failure) {
    CUcontext context;
    if (!gpu_check(gpu, retain_context(gpu, &context), "start the GPU", failure))
        return false;
    gpu->context = context;
    if (!gpu_enter(gpu, failure))
        return false;
    CUmodule module;
    const CUresult result = gpu->driver.cuModuleLoadData(&module, gpu_fat_binary()->bytes);
    gpu_leave(gpu);
    if (result == CUDA_SUCCESS)
        gpu->module = module;
    return gpu_check(gpu, result, "load the kernels", failure);
}

struct gpu *gpu_open(int index, struct failure *failure) {
    struct gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu) {
        fail_out_of_memory(failure);
        return NULL;
    }
    gpu->index = index;
    if (find_device(&gpu->driver, index, &gpu->device, &gpu->info, failure) &&
        check_capability(&gpu->info, failure) && load_kernels(gpu, failure))
        return gpu;
    gpu_close(gpu);
    return NULL;
}

void gpu_close(struct gpu *gpu) {
    if (!gpu)
        return;
    struct failure ignored;
    if (gpu->module && gpu_enter(gpu, &ignored)) {
        gpu->driver.cuModuleUnload(gpu->module);
        gpu_leave(gpu);
    }
    if (gpu->context)
        gpu->driver.cuDevicePrimaryCtxRelease(gpu->device);
    free(gpu);
}

bool gpu_pin(struct gpu *gpu, void *memory, size_t bytes, struct failure *failure) {
    if (!gpu_enter(gpu, failure))
        return false;
    const CUresult result = gpu->driver.cuMemHostRegister(memory, bytes, 0);
    gpu_leave(gpu);
    return gpu_check_pinning(gpu, result, failure);
}

void gpu_unpin(struct gpu *gpu, void *memory) {
    struct failure ignored;
    if (gpu_enter(gpu, &ignored)) {
        gpu->driver.cuMemHostUnregister(memory);
        gpu_leave(gpu);
    }
}

bool gpu_find_allocation(struct gpu *gpu, uintptr_t address, struct address_range *allocation,
                         struct failure *failure) {
    CUcontext owner = NULL; // stays NULL for memory from a pool, which any context may use
    unsigned type = 0;
    int ordinal = -1;
    CUdeviceptr start = 0;
    size_t bytes = 0;
    CUpointer_attribute attributes[] = {
        CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    void *values[] = {&owner, &type, &ordinal, &start, &bytes};
    const CUresult result =
        gpu->driver.cuPointerGetAttributes(COUNT_OF(attributes), attributes, values, address);
    const bool is_ours = result == CUDA_SUCCESS && type == CU_MEMORYTYPE_DEVICE &&
                         ordinal == gpu->index && (!owner || owner == gpu->context);
    *allocation = (struct address_range){start, is_ours ? start + bytes : start};
    return result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_INVALID_CONTEXT ||
           gpu_check(gpu, result, "look up a pointer", failure);
}

// The driver loads a kernel's code when it is first looked up, and one format needs few of the
// variants, so each is looked up at its first launch. Threads that race here get the same handle.
static CUresult find_kernel(struct gpu *gpu, enum gpu_kernel kernel, CUfunction *function) {
    *function = atomic_load(&gpu->kernels[kernel]);
    if (*function)
        return CUDA_SUCCESS;
    const CUresult result =
        gpu->driver.cuModuleGetFunction(function, gpu->module, gpu_kernel_name(kernel));
    if (result == CUDA_SUCCESS)
        atomic_store(&gpu->kernels[kernel], *function);
    return result;
}

bool gpu_launch(struct gpu *gpu, CUstream stream, enum gpu_kernel kernel, uint32_t groups,
                uint32_t threads_per_group, const void *argument, struct failure *failure) {
    if (groups == 0)
        return true;
    CUfunction function;
    void *arguments[] = {(void *)argument};
    CUresult result = find_kernel(gpu, kernel, &function);
    if (result == CUDA_SUCCESS)
        result = gpu->driver.cuLaunchKernel(function, groups, 1, 1, threads_per_group, 1, 1, 0,
                                            stream, arguments, NULL);
    if (result == CUDA_SUCCESS)
        return true;
    char action[96];
    snprintf(action, sizeof action, "run the kernel %s", gpu_kernel_name(kernel));
    return gpu_check(gpu, result, action, failure);
}
