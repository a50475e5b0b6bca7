// The calls about the driver, the device and its context.
#include "device.h"

#include <pthread.h>

#include <cstring>

#include "kernels.h"
#include "misuse.h"

CUctx_st device;

namespace {

std::mutex driver_lock;

// How often this thread has pushed the context. LeakSanitizer can crash on a thread_local in a
// library that dlopen loaded.
const pthread_key_t depth_key = [] {
    pthread_key_t key;
    pthread_key_create(&key, nullptr);
    return key;
}();

uintptr_t depth() {
    return reinterpret_cast<uintptr_t>(pthread_getspecific(depth_key));
}

void set_depth(uintptr_t value) {
    pthread_setspecific(depth_key, reinterpret_cast<void *>(value));
}

Fault read_fault() {
    const char *text = std::getenv("FLACUDA_STAND_IN");
    if (!text)
        return {};
    const char *equals = std::strchr(text, '=');
    return equals ? Fault{{text, equals}, std::stoull(equals + 1)} : Fault{text};
}

bool acts_out(const char *kind) {
    const std::lock_guard lock(driver_lock);
    return device.fault.kind == kind;
}

size_t total_bytes() {
    return device.fault.kind == "memory" ? device.fault.number : size_t{2} << 30;
}

} // namespace

CUresult CUctx_st::count(const char *kind, uint64_t amount) {
    if (fault.kind == kind && (counted += amount) >= fault.number)
        sticky_error = CUDA_ERROR_LAUNCH_FAILED;
    return sticky_error;
}

Call::Call() : lock(driver_lock) {
    require(depth() > 0 && device.retained > 0, "a call needs a current context and has none");
    result = device.count("call");
}

CUresult cuInit(unsigned) {
    const std::lock_guard lock(driver_lock);
    if (device.retained == 0)
        device.fault = read_fault();
    return device.fault.kind == "no_device" ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
    *version = acts_out("old_driver") ? 10020 : 99000;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text) {
    *text = error == CUDA_ERROR_LAUNCH_FAILED ? "unspecified launch failure" : nullptr;
    return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetCount(int *count) {
    *count = 1;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *handle, int ordinal) {
    *handle = ordinal;
    return ordinal == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char *name, int capacity, CUdevice) {
    std::snprintf(name, capacity, "Stand-in GPU");
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice) {
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        *value = acts_out("old_card") ? 3 : 99;
    else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
        *value = 0;
    else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_MODE)
        *value = acts_out("prohibited") ? CU_COMPUTEMODE_PROHIBITED : 0;
    else
        return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice) {
    const std::lock_guard lock(driver_lock);
    *bytes = total_bytes();
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc_v2(CUdeviceptr *memory, size_t bytes) {
    const Call call;
    require(bytes > 0, "cuMemAlloc of no bytes");
    if (call.result != CUDA_SUCCESS)
        return call.result;
    if (bytes > total_bytes() - device.memory.used_bytes)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *memory = device.memory.allocate(bytes);
    return *memory ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice) {
    const std::lock_guard lock(driver_lock);
    if (device.fault.kind == "busy")
        return CUDA_ERROR_DEVICE_UNAVAILABLE;
    if (device.fault.kind == "prohibited")
        return CUDA_ERROR_UNKNOWN;
    if (total_bytes() == 0)
        return CUDA_ERROR_OUT_OF_MEMORY;
    device.retained++;
    *context = &device;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice) {
    const std::lock_guard lock(driver_lock);
    require(device.retained > 0, "the context is released more often than it was retained");
    if (--device.retained > 0)
        return CUDA_SUCCESS;
    // These would leak in a program that holds the primary context too.
    require(device.memory.used_bytes == 0, "device memory was not freed");
    require(device.pinned.bytes_by_start.empty(), "pinned memory was not freed or unpinned");
    require(device.streams.empty() && device.events == 0, "a stream or event was not destroyed");
    require(depth() == 0, "the context was left current");
    device = {};
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    require(context == &device, "cuCtxPushCurrent of something that is no context");
    set_depth(depth() + 1);
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
    require(depth() > 0, "cuCtxPopCurrent with no current context");
    set_depth(depth() - 1);
    *context = &device;
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *) {
    *module = reinterpret_cast<CUmodule>(&device);
    return Call().result;
}

CUresult cuModuleUnload(CUmodule) {
    return Call().result;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule, const char *name) {
    const Call call;
    *function = find_kernel(name);
    return *function ? call.result : CUresult{CUDA_ERROR_NOT_FOUND};
}
