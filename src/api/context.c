// Devices and contexts.
#include "engine/context.h"

#include "api/errors.h"
#include "base/caller.h"

flacuda_status flacuda_device_count(int *count) {
    struct failure failure;
    if (!caller_require(count, "count", &failure))
        return api_report(&failure);
    *count = 0;
    return gpu_count(count, &failure) ? FLACUDA_OK : api_report(&failure);
}

flacuda_status flacuda_get_device_info(int device, flacuda_device_info *info) {
    struct failure failure;
    flacuda_device_info ours = {.size = sizeof ours};
    return gpu_describe(device, &ours, &failure) &&
                   caller_export(info, &ours, sizeof ours, "flacuda_device_info", &failure)
               ? FLACUDA_OK
               : api_report(&failure);
}

flacuda_status flacuda_get_driver_version(int *major, int *minor) {
    struct failure failure;
    return caller_require(major, "major", &failure) && caller_require(minor, "minor", &failure) &&
                   gpu_driver_version(major, minor, &failure)
               ? FLACUDA_OK
               : api_report(&failure);
}

static bool import_options(flacuda_context_options *ours, const flacuda_context_options *theirs,
                           struct failure *failure) {
    *ours = (flacuda_context_options){.size = sizeof *ours};
    if (!caller_import(ours, sizeof *ours, theirs, "flacuda_context_options", failure))
        return false;
    if ((unsigned)ours->backend > FLACUDA_BACKEND_CUDA)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "%d is not a back end", ours->backend);
    if (ours->device < 0)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "%d is not a device number", ours->device);
    return true;
}

flacuda_status flacuda_context_create(const flacuda_context_options *options,
                                      flacuda_context **context) {
    struct failure failure;
    flacuda_context_options ours;
    if (!caller_require(context, "the place for the context", &failure))
        return api_report(&failure);
    *context = import_options(&ours, options, &failure) ? context_create(ours, &failure) : NULL;
    return *context ? FLACUDA_OK : api_report(&failure);
}

void flacuda_context_destroy(flacuda_context *context) {
    if (context)
        context_destroy(context);
}

flacuda_status flacuda_device_allocate(flacuda_context *context, size_t bytes, void **memory) {
    struct failure failure;
    if (!caller_require(memory, "the place for the memory", &failure))
        return api_report(&failure);
    *memory = NULL;
    struct gpu *gpu =
        caller_require(context, "the context", &failure) ? context_gpu(context, &failure) : NULL;
    return gpu && gpu_allocate(gpu, GREATER(bytes, 1), memory, &failure) ? FLACUDA_OK
                                                                         : api_report(&failure);
}

// It takes no turn: once the GPU has given memory, it stays open as long as the context.
void flacuda_device_free(flacuda_context *context, void *memory) {
    if (context && memory)
        gpu_free(context->accelerator.gpu, memory);
}

void flacuda_cancel(flacuda_context *context) {
    if (context)
        atomic_store(&context->cancelled, true);
}
