#include "gpu/driver.h"

#include <string.h>

#include "base/portable.h"
#include "os/library.h"
#include "os/system.h"

#define SYMBOL(name, suffix, parameters) {#name #suffix, offsetof(struct cuda_driver, name)},
static const struct {
    const char *name;
    size_t offset;
} symbols[] = {CUDA_CALLS(SYMBOL)};

// The cause and the remedy, for the results that a user can do something about.
static const char *explain(CUresult result) {
    switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY:
        return "the GPU's memory is full; close other programs that use it (nvidia-smi lists them)";
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
        return "the GPU is busy or reserved for another program; wait for it or choose another GPU";
    case CUDA_ERROR_NO_DEVICE:
        return "the driver finds no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES";
    case CUDA_ERROR_NOT_INITIALIZED:
        return "the driver does not start, as happens after a fork from a process that used CUDA; "
               "start a new process instead";
    case CUDA_ERROR_STUB_LIBRARY:
        return "libcuda.so.1 is the CUDA toolkit's stub; take its folder off the library path and "
               "install the NVIDIA driver";
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
        return "the NVIDIA driver's library and kernel module differ in version; restart the "
               "machine or reinstall the driver";
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
        return "the driver cannot compile them for this GPU; update the NVIDIA driver, or rebuild "
               "flacuda with this GPU in FLACUDA_CUDA_ARCHITECTURES";
    case CUDA_ERROR_LAUNCH_TIMEOUT:
        return "the display's watchdog stopped the GPU; choose a GPU that drives no display";
    case CUDA_ERROR_NOT_SUPPORTED:
        return "this system's driver does not support it; update the NVIDIA driver";
    default:
        return NULL;
    }
}

bool driver_check(const struct cuda_driver *driver, CUresult result, const char *action,
                  struct failure *failure) {
    if (result == CUDA_SUCCESS)
        return true;
    const char *text = explain(result);
    if (text)
        return fail(failure, FLACUDA_ERROR_DEVICE, "cannot %s: %s, or use the cpu back end", action,
                    text);
    if (driver->cuGetErrorString(result, &text) != CUDA_SUCCESS)
        text = "unknown error";
    return fail(failure, FLACUDA_ERROR_DEVICE,
                "cannot %s: the GPU failed (%s, CUDA error %u); run the program again, and if it "
                "recurs check the GPU with nvidia-smi, or use the cpu back end",
                action, text, result);
}

// The library is never unloaded: it has threads of its own.
static bool load(struct cuda_driver *driver, struct failure *failure) {
    const char *reason;
    void *library = library_load(CUDA_DRIVER_NAME, &reason);
    if (!library)
        return fail(failure, FLACUDA_ERROR_DEVICE,
                    "no NVIDIA driver was found (%s); install it, or use the cpu back end", reason);
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        void *address = library_symbol(library, symbols[i].name);
        if (!address)
            return fail(failure, FLACUDA_ERROR_DEVICE,
                        "the NVIDIA driver is too old (it lacks %s); update it, or use the cpu "
                        "back end",
                        symbols[i].name);
        memcpy((char *)driver + symbols[i].offset, &address, sizeof address);
    }
    return true;
}

bool driver_start(struct cuda_driver *driver, int cuda_major, struct failure *failure) {
    int version = 0;
    if (!load(driver, failure) || !driver_check(driver, driver->cuInit(0), "start CUDA", failure) ||
        !driver_check(driver, driver->cuDriverGetVersion(&version), "start CUDA", failure))
        return false;
    driver->cuda_major = version / 1000;
    driver->cuda_minor = version % 1000 / 10;
    // Kernels run on every driver of the major version that compiled them, and on later ones.
    if (driver->cuda_major < cuda_major)
        return fail(failure, FLACUDA_ERROR_DEVICE,
                    "the NVIDIA driver is too old: it supports CUDA %d.%d and this build needs "
                    "%d.0; update it, or use the cpu back end",
                    driver->cuda_major, driver->cuda_minor, cuda_major);
    return true;
}
