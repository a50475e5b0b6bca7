// Device memory that grows on demand. The GPU's context is current in every call.
#pragma once

#include "gpu/device.h"

// All zero is an empty one.
struct device_buffer {
    CUdeviceptr address;
    size_t bytes;
};

// Makes the buffer hold at least `least` bytes. Growing loses the contents and stalls the device,
// so it then takes `wanted`, or half as much, and half again, while the device is short of memory.
bool device_buffer_reserve(struct gpu *gpu, struct device_buffer *buffer, size_t least,
                           size_t wanted, struct failure *failure);
void device_buffer_release(struct gpu *gpu, struct device_buffer *buffer);

static inline uint8_t *device_pointer(CUdeviceptr address) {
    return (uint8_t *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}
