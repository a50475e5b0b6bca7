#include "devices.h"

#include "messages.h"

flacuda_status describe_device(FILE *stream, int device) {
    flacuda_device_info info = {.size = sizeof info};
    const flacuda_status status = flacuda_get_device_info(device, &info);
    if (status == FLACUDA_OK)
        fprintf(stream, "%d: %s, %.1f GiB, compute capability %d.%d\n", device, info.name,
                (double)info.memory_bytes / (1 << 30), info.compute_major, info.compute_minor);
    return status;
}

// Having no GPU is an answer, not a failure: the list is empty, and the reason follows.
void list_devices(void) {
    int count = 0;
    flacuda_status status = flacuda_device_count(&count);
    for (int device = 0; status == FLACUDA_OK && device < count; device++)
        status = describe_device(stdout, device);
    if (status != FLACUDA_OK)
        say(VERBOSITY_PROBLEMS, "%s", flacuda_error_message());
}
