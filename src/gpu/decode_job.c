#include "gpu/decode_job.h"

#include <string.h>

#include "base/arena.h"
#include "decode/device_job.h"
#include "gpu/executor.h"

// A job's tables, in its executor's pinned memory.
struct tables {
    struct coded_frame *frames;
    uint32_t *verdicts;
    size_t bytes;
};

static struct tables find_tables(const struct decode_job *job, uint8_t *memory) {
    struct arena arena = {.base = (uintptr_t)memory};
    struct tables tables;
    tables.frames = arena_take(&arena, job->frame_count, sizeof *tables.frames);
    tables.verdicts = arena_take(&arena, job->frame_count, sizeof *tables.verdicts);
    tables.bytes = arena.used;
    return tables;
}

// All that a job needs on the device lies in the scratch memory that the encoder uses too.
static struct device_job lay_out(const struct gpu_executor *executor, const struct decode_job *job,
                                 struct arena *scratch) {
    const struct tables tables = find_tables(job, executor->device_tables);
    struct device_job device = {.format = job->format,
                                .frame_count = job->frame_count,
                                .frames = tables.frames,
                                .verdicts = tables.verdicts};
    device.located = arena_take(scratch, job->frame_count, sizeof *device.located);
    device.pcm = job->pcm.on_device ? job->pcm.bytes : arena_take(scratch, job->pcm_bytes, 1);
    device.flac = arena_take(scratch, DIVIDE_UP(job->flac_bytes, FLAC_LINE_BYTES), FLAC_LINE_BYTES);
    return device;
}

static bool reserve_memory(struct gpu_executor *executor, const struct decode_job *job,
                           struct failure *failure) {
    struct arena needed = {0};
    lay_out(executor, job, &needed);
    // Growing stalls the device, so it leaves room for jobs that are a little larger.
    return executor_reserve_tables(executor, find_tables(job, NULL).bytes, failure) &&
           device_buffer_reserve(executor->gpu, &executor->scratch, needed.used,
                                 needed.used + needed.used / 4, failure);
}

// Frames that are on the device already are copied too, since the kernels read whole lines.
static bool queue_copy_in(struct gpu_executor *executor, const struct decode_job *job,
                          const uint8_t *flac, struct failure *failure) {
    return stopwatch_mark(&executor->stopwatch, GPU_STAGE_NONE, failure) &&
           (job->flac.on_device ? executor_copy_within : executor_copy_in)(
               executor, flac, job->flac.bytes, job->flac_bytes, failure) &&
           stopwatch_mark(&executor->stopwatch, GPU_STAGE_COPY_IN, failure);
}

static bool launch(struct gpu_executor *executor, enum gpu_stage stage, enum gpu_kernel kernel,
                   uint32_t groups, uint32_t threads, const void *argument,
                   struct failure *failure) {
    return gpu_launch(executor->gpu, executor->stream, kernel, groups, threads, argument,
                      failure) &&
           stopwatch_mark(&executor->stopwatch, stage, failure);
}

static bool queue_decoding(struct gpu_executor *executor, const struct device_job *job,
                           struct failure *failure) {
    const uint32_t frames = job->frame_count;
    const enum gpu_kernel decode =
        job->format.bits <= NARROW_DEPTH ? KERNEL_DECODE_FRAMES_30 : KERNEL_DECODE_FRAMES_32;
    return launch(executor, GPU_STAGE_LOCATE, KERNEL_LOCATE_SUBFRAMES, DIVIDE_UP(frames, WARP),
                  WARP, job, failure) &&
           launch(executor, GPU_STAGE_DECODE, decode,
                  DIVIDE_UP(frames, FRAMES_PER_GROUP(job->format)), DECODE_THREADS, job, failure) &&
           launch(executor, GPU_STAGE_JUDGE, KERNEL_JUDGE_FRAMES,
                  DIVIDE_UP(frames, WARPS_PER_GROUP), GROUP, job, failure);
}

static bool queue_exports(struct gpu_executor *executor, const struct decode_job *job,
                          const uint8_t *pcm, struct failure *failure) {
    struct export_arguments arguments = {.layout = job->export_layout};
    for (uint32_t first = 0; first < job->export_count; first += MAX_EXPORTED_SEGMENTS) {
        uint32_t groups = 0;
        for (uint32_t i = 0; i < MAX_EXPORTED_SEGMENTS && first + i < job->export_count; i++) {
            const struct exported_range *run = &job->exports[first + i];
            groups += DIVIDE_UP(run->samples, EXPORTED_PER_GROUP);
            arguments.segments[i] = (struct exported_segment){
                pcm + run->pcm_offset, run->array, run->plane_stride, run->samples, groups};
        }
        if (!launch(executor, GPU_STAGE_EXPORT, KERNEL_EXPORT_CLIPS, groups, EXPORT_THREADS,
                    &arguments, failure))
            return false;
    }
    return true;
}

static bool queue_copy_out(struct gpu_executor *executor, const struct decode_job *job,
                           const uint8_t *pcm, struct failure *failure) {
    return job->pcm.on_device || job->pcm_bytes == 0 ||
           (executor_copy_out(executor, job->pcm.bytes, pcm, job->pcm_bytes, failure) &&
            stopwatch_mark(&executor->stopwatch, GPU_STAGE_COPY_OUT, failure));
}

static bool queue_job(struct gpu_executor *executor, const struct decode_job *job,
                      struct failure *failure) {
    if (!reserve_memory(executor, job, failure))
        return false;
    memcpy(find_tables(job, executor->tables).frames, job->frames,
           job->frame_count * sizeof *job->frames);
    const struct device_job device =
        lay_out(executor, job, &(struct arena){.base = executor->scratch.address});
    return queue_copy_in(executor, job, device.flac, failure) &&
           queue_decoding(executor, &device, failure) &&
           queue_exports(executor, job, device.pcm, failure) &&
           queue_copy_out(executor, job, device.pcm, failure) &&
           executor_mark_done(executor, failure);
}

bool gpu_decode_submit(struct gpu_executor *executor, struct decode_job *job,
                       struct failure *failure) {
    return gpu_enter(executor->gpu, failure) &&
           executor_leave(executor, queue_job(executor, job, failure));
}

static bool collect_job(struct gpu_executor *executor, struct decode_job *job,
                        struct failure *failure) {
    if (!executor_await(executor, "decode on the GPU", failure))
        return false;
    memcpy(job->verdicts, find_tables(job, executor->tables).verdicts,
           job->frame_count * sizeof *job->verdicts);
    return stopwatch_read(&executor->stopwatch, failure);
}

bool gpu_decode_wait(struct gpu_executor *executor, struct decode_job *job,
                     struct failure *failure) {
    return gpu_enter(executor->gpu, failure) &&
           executor_leave(executor, collect_job(executor, job, failure));
}
