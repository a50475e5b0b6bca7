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
    struct device_buffer table;
    size_t job_bytes;
    unsigned buffer_count;
    struct device_buffer buffers[];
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
                                   void *caller_stream, unsigned buffer_count, size_t job_bytes,
                                   struct failure *failure) {
    struct gpu_clips *clips = calloc(1, sizeof *clips + buffer_count * sizeof clips->buffers[0]);
    if (!clips) {
        fail_out_of_memory(failure);
        return NULL;
    }
    clips->gpu = gpu;
    clips->driver = gpu_driver(gpu);
    clips->layout = *layout;
    // With room for the gaps between segments: to grow a buffer stalls the whole device.
    clips->job_bytes = job_bytes + job_bytes / 16;
    clips->buffer_count = buffer_count;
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
        for (unsigned i = 0; i < clips->buffer_count; i++)
            device_buffer_release(clips->gpu, &clips->buffers[i]);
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

// It waits for the copy, since the lanes' streams read the table too.
static bool send_table(struct gpu_clips *clips, const struct device_clip *table, size_t bytes,
                       struct failure *failure) {
    if (!device_buffer_reserve(clips->gpu, &clips->table, bytes, 0, failure))
        return false;
    CUresult result =
        clips->driver->cuMemcpyHtoDAsync(clips->table.address, table, bytes, clips->stream);
    if (result == CUDA_SUCCESS)
        result = clips->driver->cuStreamSynchronize(clips->stream);
    return gpu_check(clips->gpu, result, "copy to the GPU", failure);
}

static struct device_clip *device_table(const struct gpu_clips *clips) {
    return (struct device_clip *)(uintptr_t)clips->table.address;
}

bool gpu_clips_begin(struct gpu_clips *clips, const struct device_clip *table, uint32_t count,
                     bool md5, struct failure *failure) {
    if (!gpu_enter(clips->gpu, failure))
        return false;
    bool ok = send_table(clips, table, count * sizeof *table, failure);
    if (ok && md5) {
        const struct hash_arguments arguments = {clips->layout, count, device_table(clips)};
        ok = gpu_launch(clips->gpu, clips->stream, KERNEL_HASH_CLIPS,
                        DIVIDE_UP(count, HASH_THREADS), HASH_THREADS, &arguments, failure);
    }
    return leave_with(clips, ok);
}

static bool launch_import(struct gpu_clips *clips, CUstream stream, const struct job *job,
                          const uint32_t *table_indices, struct failure *failure) {
    struct import_arguments arguments = {
        .layout = clips->layout, .clips = device_table(clips), .pcm = (uint8_t *)job->pcm};
    uint32_t blocks = 0;
    for (uint32_t i = 0; i < job->segment_count; i++) {
        const struct segment *segment = &job->segments[i];
        blocks += DIVIDE_UP(segment->samples, IMPORT_BLOCK_SAMPLES);
        arguments.pieces[i] = (struct import_piece){.position = segment->position,
                                                    .clip = table_indices[i],
                                                    .samples = segment->samples,
                                                    .pcm_offset = (uint32_t)segment->pcm_offset,
                                                    .end_block = blocks};
    }
    return gpu_launch(clips->gpu, stream, KERNEL_IMPORT_CLIPS, blocks, IMPORT_THREADS, &arguments,
                      failure);
}

bool gpu_clips_import(struct gpu_clips *clips, unsigned buffer, struct gpu_lane *lane,
                      struct job *job, const uint32_t *table_indices, struct failure *failure) {
    if (!gpu_enter(clips->gpu, failure))
        return false;
    const size_t bytes = GREATER(job->pcm_bytes, clips->job_bytes) + JOB_BUFFER_SLACK;
    if (!device_buffer_reserve(clips->gpu, &clips->buffers[buffer], bytes, 0, failure))
        return leave_with(clips, false);
    job->pcm = (const uint8_t *)(uintptr_t)clips->buffers[buffer].address;
    job->pcm_on_device = true;
    return leave_with(clips,
                      launch_import(clips, gpu_lane_stream(lane), job, table_indices, failure));
}

bool gpu_clips_end(struct gpu_clips *clips, struct device_clip *table, uint32_t count,
                   struct failure *failure) {
    return gpu_clips_copy(clips, table, device_table(clips), count * sizeof *table, failure);
}
