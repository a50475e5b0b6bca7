#include "gpu/clips.h"

#include <stdlib.h>

#include "base/portable.h"
#include "gpu/buffer.h"

struct gpu_clips {
    struct gpu *gpu;
    const struct cuda_driver *driver;
    struct clip_layout layout;
    CUstream stream; // for the table, the hashes and copies to the host
    struct address_range last_allocation;
    struct address_range to_zero; // not yet queued, in case the next range adjoins it
    struct device_buffer table;
};

static bool leave_with(struct gpu_clips *clips, bool ok) {
    gpu_leave(clips->gpu);
    return ok;
}

static bool start(struct gpu_clips *clips, CUstream caller_stream, struct failure *failure) {
    CUstream stream;
    if (!gpu_check(clips->gpu, clips->driver->cuStreamSynchronize(caller_stream),
                   "wait for the caller's CUDA stream", failure) ||
        !gpu_check(clips->gpu, clips->driver->cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING),
                   "create a CUDA stream", failure))
        return false;
    clips->stream = stream;
    return true;
}

struct gpu_clips *gpu_clips_create(struct gpu *gpu, const struct clip_layout *layout,
                                   void *caller_stream, struct failure *failure) {
    struct gpu_clips *clips = calloc(1, sizeof *clips);
    if (!clips) {
        fail_out_of_memory(failure);
        return NULL;
    }
    clips->gpu = gpu;
    clips->driver = gpu_driver(gpu);
    clips->layout = *layout;
    if (gpu_enter(gpu, failure) && leave_with(clips, start(clips, caller_stream, failure)))
        return clips;
    free(clips);
    return NULL;
}

void gpu_clips_destroy(struct gpu_clips *clips) {
    struct failure ignored;
    if (clips && gpu_enter(clips->gpu, &ignored)) {
        clips->driver->cuStreamSynchronize(clips->stream);
        clips->driver->cuStreamDestroy(clips->stream);
        device_buffer_release(clips->gpu, &clips->table);
        gpu_leave(clips->gpu);
    }
    free(clips);
}

// Past the clip's last byte, or UINTPTR_MAX if its sizes overflow.
static uintptr_t end_of(const struct clip_layout *layout, const struct clip_source *source) {
    const uint64_t stride = layout->is_planar ? source->plane_stride : source->samples;
    uintptr_t end;
    const bool overflows = __builtin_mul_overflow(stride, layout->format.channels - 1, &end) ||
                           __builtin_add_overflow(end, source->samples, &end) ||
                           __builtin_mul_overflow(end, layout->value_bytes, &end) ||
                           __builtin_add_overflow(end, (uintptr_t)source->pcm, &end);
    return overflows ? UINTPTR_MAX : end;
}

static bool contains(struct address_range range, uintptr_t address) {
    return range.start <= address && address < range.end;
}

bool gpu_clips_check(struct gpu_clips *clips, const struct clip_source *source,
                     struct failure *failure) {
    if (source->samples == 0)
        return true;
    const uintptr_t first = (uintptr_t)source->pcm, end = end_of(&clips->layout, source);
    const uint32_t value_bytes = clips->layout.value_bytes;
    if (value_bytes != 3 && first % value_bytes != 0)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "the PCM's address is not a multiple of its type's %u bytes", value_bytes);
    // Most clips share an allocation with the one before. Some allocators join several into one.
    struct address_range *allocation = &clips->last_allocation;
    for (uintptr_t address = first; address < end; address = allocation->end) {
        if (!contains(*allocation, address) &&
            !(gpu_enter(clips->gpu, failure) &&
              leave_with(clips, gpu_find_allocation(clips->gpu, address, allocation, failure))))
            return false;
        if (!contains(*allocation, address))
            return fail(failure, FLACUDA_ERROR_ARGUMENT,
                        address == first
                            ? "the PCM is not in the memory of this context's GPU (%s)"
                            : "the PCM runs past the end of its memory on the GPU (%s)",
                        gpu_name(clips->gpu));
    }
    return true;
}

bool gpu_clips_copy(struct gpu_clips *clips, void *to_host, const void *from_device, size_t bytes,
                    struct failure *failure) {
    if (!gpu_enter(clips->gpu, failure))
        return false;
    CUresult result =
        clips->driver->cuMemcpyDtoHAsync(to_host, (uintptr_t)from_device, bytes, clips->stream);
    if (result == CUDA_SUCCESS)
        result = clips->driver->cuStreamSynchronize(clips->stream);
    return leave_with(clips, gpu_check(clips->gpu, result, "copy from the GPU", failure));
}

bool gpu_clips_upload(struct gpu_clips *clips, void *to_device, const void *from_host, size_t bytes,
                      struct failure *failure) {
    if (!gpu_enter(clips->gpu, failure))
        return false;
    CUresult result =
        clips->driver->cuMemcpyHtoDAsync((uintptr_t)to_device, from_host, bytes, clips->stream);
    if (result == CUDA_SUCCESS)
        result = clips->driver->cuStreamSynchronize(clips->stream);
    return leave_with(clips, gpu_check(clips->gpu, result, "copy to the GPU", failure));
}

static const char ZEROING[] = "clear memory on the GPU";

// One fill may not cross from one allocation into the next.
static bool queue_zeros(struct gpu_clips *clips, struct failure *failure) {
    struct address_range range = clips->to_zero, allocation;
    clips->to_zero = (struct address_range){0};
    for (; range.start < range.end; range.start = allocation.end) {
        if (!gpu_find_allocation(clips->gpu, range.start, &allocation, failure))
            return false;
        if (!contains(allocation, range.start))
            return fail(failure, FLACUDA_ERROR_ARGUMENT, "the PCM was freed during the call");
        const size_t bytes = LESSER(range.end, allocation.end) - range.start;
        const CUresult result =
            clips->driver->cuMemsetD8Async(range.start, 0, bytes, clips->stream);
        if (!gpu_check(clips->gpu, result, ZEROING, failure))
            return false;
    }
    return true;
}

bool gpu_clips_zero(struct gpu_clips *clips, void *memory, size_t bytes, struct failure *failure) {
    const uintptr_t start = (uintptr_t)memory;
    if (start != clips->to_zero.end) {
        if (!gpu_enter(clips->gpu, failure) || !leave_with(clips, queue_zeros(clips, failure)))
            return false;
        clips->to_zero.start = start;
    }
    clips->to_zero.end = start + bytes;
    return true;
}

bool gpu_clips_finish_zeroing(struct gpu_clips *clips, struct failure *failure) {
    if (!gpu_enter(clips->gpu, failure))
        return false;
    const bool ok =
        queue_zeros(clips, failure) &&
        gpu_check(clips->gpu, clips->driver->cuStreamSynchronize(clips->stream), ZEROING, failure);
    return leave_with(clips, ok);
}

static struct device_clip *device_table(const struct gpu_clips *clips) {
    return (struct device_clip *)device_pointer(clips->table.address);
}

static bool start_hashing(struct gpu_clips *clips, const struct device_clip *table, uint32_t count,
                          struct failure *failure) {
    const size_t bytes = count * sizeof *table;
    if (!device_buffer_reserve(clips->gpu, &clips->table, bytes, 0, failure))
        return false;
    const struct hash_arguments arguments = {clips->layout, count, device_table(clips)};
    return gpu_clips_upload(clips, device_table(clips), table, bytes, failure) &&
           gpu_launch(clips->gpu, clips->stream, KERNEL_HASH_CLIPS, DIVIDE_UP(count, HASH_THREADS),
                      HASH_THREADS, &arguments, failure);
}

bool gpu_clips_start_hashing(struct gpu_clips *clips, const struct device_clip *table,
                             uint32_t count, struct failure *failure) {
    return gpu_enter(clips->gpu, failure) &&
           leave_with(clips, start_hashing(clips, table, count, failure));
}

bool gpu_clips_finish_hashing(struct gpu_clips *clips, struct device_clip *table, uint32_t count,
                              struct failure *failure) {
    return gpu_clips_copy(clips, table, device_table(clips), count * sizeof *table, failure);
}
