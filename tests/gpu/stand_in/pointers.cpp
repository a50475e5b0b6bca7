// The calls that pin, free and identify memory.
#include <cstring>
#include <new>

#include "device.h"
#include "misuse.h"

CUresult cuMemFree_v2(CUdeviceptr memory) {
    const Call call;
    device.run_all();
    if (memory != 0)
        device.memory.free(memory);
    return call.result;
}

CUresult cuMemHostRegister_v2(void *memory, size_t bytes, unsigned) {
    const Call call;
    if (device.fault.kind == "no_pinning")
        return CUDA_ERROR_NOT_SUPPORTED;
    if (device.fault.kind == "pin" && ++device.counted >= device.fault.number)
        return CUDA_ERROR_OUT_OF_MEMORY;
    if (call.result == CUDA_SUCCESS)
        require(bytes > 0 && device.pinned.add({reinterpret_cast<uintptr_t>(memory), bytes}),
                "pinning no memory, or memory that is pinned already");
    return call.result;
}

CUresult cuMemHostUnregister(void *memory) {
    const Call call;
    device.run_all();
    device.pinned.remove(reinterpret_cast<uintptr_t>(memory));
    return call.result;
}

constexpr std::align_val_t PAGE_ALIGNED{4096};

CUresult cuMemHostAlloc(void **memory, size_t bytes, unsigned flags) {
    void *pages = operator new(bytes, PAGE_ALIGNED, std::nothrow);
    if (!pages)
        return CUDA_ERROR_OUT_OF_MEMORY;
    const CUresult result = cuMemHostRegister_v2(pages, bytes, flags);
    if (result == CUDA_SUCCESS)
        *memory = std::memset(pages, 0x9D, bytes);
    else
        operator delete(pages, PAGE_ALIGNED);
    return result;
}

CUresult cuMemFreeHost(void *memory) {
    if (!memory)
        return Call().result;
    const CUresult result = cuMemHostUnregister(memory);
    operator delete(memory, PAGE_ALIGNED);
    return result;
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *mapped, void *memory, unsigned) {
    const Call call;
    *mapped = reinterpret_cast<uintptr_t>(memory);
    require(call.result != CUDA_SUCCESS || device.pinned.find(*mapped),
            "mapping host memory that is not pinned");
    return call.result;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values,
                                CUdeviceptr pointer) {
    const Call call;
    const auto on_device = device.memory.allocations.find(pointer);
    const auto known = on_device ? on_device : device.pinned.find(pointer);
    const Range range = known.value_or(Range{});
    for (unsigned i = 0; i < count; i++) {
        switch (attributes[i]) {
        case CU_POINTER_ATTRIBUTE_CONTEXT:
            *static_cast<CUcontext *>(values[i]) = known ? &device : nullptr;
            break;
        case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
            *static_cast<unsigned *>(values[i]) =
                !known ? 0 : (on_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
            break;
        case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
            *static_cast<int *>(values[i]) = known ? 0 : -2;
            break;
        case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
            *static_cast<CUdeviceptr *>(values[i]) = range.start;
            break;
        case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
            *static_cast<size_t *>(values[i]) = range.bytes;
            break;
        default:
            return CUDA_ERROR_INVALID_VALUE;
        }
    }
    return call.result;
}
