// The part of the CUDA driver API that we use, as lists that a test holds against cuda.h.
#pragma once

// X(documented name, suffix of the exported symbol, parameters). Each returns a CUresult.
#define CUDA_CALLS(X)                                                                              \
    X(cuInit, , (unsigned flags))                                                                  \
    X(cuDriverGetVersion, , (int *version))                                                        \
    X(cuGetErrorString, , (CUresult error, const char **text))                                     \
    X(cuDeviceGetCount, , (int *count))                                                            \
    X(cuDeviceGet, , (CUdevice * device, int ordinal))                                             \
    X(cuDeviceGetName, , (char *name, int capacity, CUdevice device))                              \
    X(cuDeviceGetAttribute, , (int *value, CUdevice_attribute attribute, CUdevice device))         \
    X(cuDeviceTotalMem, _v2, (size_t * bytes, CUdevice device))                                    \
    X(cuDevicePrimaryCtxRetain, , (CUcontext * context, CUdevice device))                          \
    X(cuDevicePrimaryCtxRelease, _v2, (CUdevice device))                                           \
    X(cuCtxPushCurrent, _v2, (CUcontext context))                                                  \
    X(cuCtxPopCurrent, _v2, (CUcontext * context))                                                 \
    X(cuModuleLoadData, , (CUmodule * module, const void *image))                                  \
    X(cuModuleUnload, , (CUmodule module))                                                         \
    X(cuModuleGetFunction, , (CUfunction * function, CUmodule module, const char *name))           \
    X(cuLaunchKernel, ,                                                                            \
      (CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,   \
       unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream,                 \
       void **arguments, void **extra))                                                            \
    X(cuStreamCreate, , (CUstream * stream, unsigned flags))                                       \
    X(cuStreamDestroy, _v2, (CUstream stream))                                                     \
    X(cuStreamSynchronize, , (CUstream stream))                                                    \
    X(cuEventCreate, , (CUevent * event, unsigned flags))                                          \
    X(cuEventDestroy, _v2, (CUevent event))                                                        \
    X(cuEventRecord, , (CUevent event, CUstream stream))                                           \
    X(cuEventSynchronize, , (CUevent event))                                                       \
    X(cuEventElapsedTime, , (float *milliseconds, CUevent start, CUevent end))                     \
    X(cuMemAlloc, _v2, (CUdeviceptr * memory, size_t bytes))                                       \
    X(cuMemFree, _v2, (CUdeviceptr memory))                                                        \
    X(cuMemHostAlloc, , (void **memory, size_t bytes, unsigned flags))                             \
    X(cuMemFreeHost, , (void *memory))                                                             \
    X(cuMemHostRegister, _v2, (void *memory, size_t bytes, unsigned flags))                        \
    X(cuMemHostUnregister, , (void *memory))                                                       \
    X(cuMemHostGetDevicePointer, _v2, (CUdeviceptr * mapped, void *memory, unsigned flags))        \
    X(cuMemcpyHtoDAsync, _v2, (CUdeviceptr to, const void *from, size_t bytes, CUstream stream))   \
    X(cuMemcpyDtoHAsync, _v2, (void *to, CUdeviceptr from, size_t bytes, CUstream stream))         \
    X(cuMemcpyDtoDAsync, _v2, (CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream))   \
    X(cuMemsetD8Async, , (CUdeviceptr to, unsigned char value, size_t bytes, CUstream stream))     \
    X(cuPointerGetAttributes, ,                                                                    \
      (unsigned count, CUpointer_attribute *attributes, void **values, CUdeviceptr pointer))

#define CUDA_CONSTANTS(X)                                                                          \
    X(CUDA_SUCCESS, 0)                                                                             \
    X(CUDA_ERROR_INVALID_VALUE, 1)                                                                 \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                 \
    X(CUDA_ERROR_NOT_INITIALIZED, 3)                                                               \
    X(CUDA_ERROR_STUB_LIBRARY, 34)                                                                 \
    X(CUDA_ERROR_DEVICE_UNAVAILABLE, 46)                                                           \
    X(CUDA_ERROR_NO_DEVICE, 100)                                                                   \
    X(CUDA_ERROR_INVALID_DEVICE, 101)                                                              \
    X(CUDA_ERROR_INVALID_CONTEXT, 201)                                                             \
    X(CUDA_ERROR_NO_BINARY_FOR_GPU, 209)                                                           \
    X(CUDA_ERROR_JIT_COMPILER_NOT_FOUND, 221)                                                      \
    X(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)                                                     \
    X(CUDA_ERROR_NOT_FOUND, 500)                                                                   \
    X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)                                                              \
    X(CUDA_ERROR_LAUNCH_FAILED, 719)                                                               \
    X(CUDA_ERROR_NOT_SUPPORTED, 801)                                                               \
    X(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, 803)                                                      \
    X(CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE, 804)                                              \
    X(CUDA_ERROR_UNKNOWN, 999)                                                                     \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, 20)                                                        \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                            \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                            \
    X(CU_COMPUTEMODE_PROHIBITED, 2)                                                                \
    X(CU_STREAM_NON_BLOCKING, 1)                                                                   \
    X(CU_EVENT_DEFAULT, 0)                                                                         \
    X(CU_EVENT_BLOCKING_SYNC, 1)                                                                   \
    X(CU_EVENT_DISABLE_TIMING, 2)                                                                  \
    X(CU_MEMHOSTALLOC_DEVICEMAP, 2)                                                                \
    X(CU_MEMORYTYPE_HOST, 1)                                                                       \
    X(CU_MEMORYTYPE_DEVICE, 2)                                                                     \
    X(CU_POINTER_ATTRIBUTE_CONTEXT, 1)                                                             \
    X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                                                         \
    X(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                                                      \
    X(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11)                                                   \
    X(CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12)
