// What kind of device a handle leads to.
#pragma once

#include <winternl.h>

#include "os/windows/win32.h"

// All zero if the system does not say.
static inline FILE_FS_DEVICE_INFORMATION describe_device(struct file file) {
    FILE_FS_DEVICE_INFORMATION device = {0};
    NtQueryVolumeInformationFile(handle_of(file), &(IO_STATUS_BLOCK){0}, &device, sizeof device,
                                 FileFsDeviceInformation);
    return device;
}

static inline bool is_on_null_device(struct file file) {
    enum { NULL_DEVICE = 0x15 }; // FILE_DEVICE_NULL
    return describe_device(file).DeviceType == NULL_DEVICE;
}

static inline bool is_on_network(struct file file) {
    enum { REMOTE = 0x10 }; // FILE_REMOTE_DEVICE
    return describe_device(file).Characteristics & REMOTE;
}
