#include "gpu/encode_job.h"

#include "base/arena.h"
#include "gpu/encode_launch.h"
#include "gpu/encode_scratch.h"
#include "gpu/executor.h"

// A job's tables, in its executor's pinned memory.
struct tables {
    size_t span_count;
    struct pass_span *spans;
    struct frame_entry *frames; // an entry for each place for a block
    uint32_t *has_misfit;
};

static size_t spans_in(const struct plan *plan, const struct segment *segment) {
    return DIVIDE_UP((size_t)segment->samples, plan->span);
}

static struct tables find_tables(const struct encode_job *job, uint8_t *memory, size_t *bytes) {
    struct tables tables = {0};
    for (uint32_t i = 0; i < job->segment_count; i++)
        tables.span_count += spans_in(&job->plan, &job->segments[i]);
    struct arena arena = {.base = (uintptr_t)memory};
    tables.spans = arena_take(&arena, tables.span_count, sizeof *tables.spans);
    tables.frames =
        arena_take(&arena, tables.span_count * SPAN_BLOCKS(&job->plan), sizeof *tables.frames);
    tables.has_misfit = arena_take(&arena, 1, sizeof *tables.has_misfit);
    *bytes = arena.used;
    return tables;
}

static bool is_on_device(const struct encode_job *job) {
    return job->segments[0].pcm.on_device;
}

static bool needs_import(const struct encode_job *job) {
    return is_on_device(job) && !job->device_layout.is_canonical;
}

static size_t imported_bytes(const struct encode_job *job, const struct segment *segment) {
    const size_t bytes = segment->samples * SAMPLE_BYTES(job->plan.format);
    return needs_import(job) ? ROUND_UP(bytes, SEGMENT_ALIGNMENT) : 0;
}

static bool reserve_memory(struct gpu_executor *executor, const struct encode_job *job,
                           struct failure *failure) {
    size_t output = 0, pcm = 0;
    for (uint32_t i = 0; i < job->segment_count; i++) {
        output += job->output.on_device ? 0 : plan_max_bytes(&job->plan, job->segments[i].samples);
        pcm += imported_bytes(job, &job->segments[i]);
    }
    const size_t one_span = encode_scratch_bytes(&job->plan, !is_on_device(job), 1);
    const size_t scratch = executor->scratch.bytes;
    struct gpu *gpu = executor->gpu;
    // Growing stalls the device, so a buffer takes room for any usual job at once.
    const size_t usual = GREATER(executor->output.bytes, output + output / 16);
    bool ok = device_buffer_reserve(gpu, &executor->output, output, usual, failure) &&
              device_buffer_reserve(gpu, &executor->pcm, pcm, usual, failure);
    if (!ok) {
        // The scratch may have taken all that was free, and it alone can do with less.
        device_buffer_release(gpu, &executor->scratch);
        ok = device_buffer_reserve(gpu, &executor->output, output, usual, failure) &&
             device_buffer_reserve(gpu, &executor->pcm, pcm, usual, failure);
    }
    return ok && device_buffer_reserve(gpu, &executor->scratch, one_span, scratch, failure);
}

// Queues the kernel that turns the caller's clips into canonical PCM.
static bool import_clips(struct gpu_executor *executor, const struct encode_job *job,
                         uint32_t *has_misfit, struct failure *failure) {
    struct import_arguments arguments = {.layout = job->device_layout, .has_misfit = has_misfit};
    uint8_t *pcm = device_pointer(executor->pcm.address);
    uint32_t groups = 0;
    for (uint32_t i = 0; i < job->segment_count; i++) {
        const struct segment *segment = &job->segments[i];
        groups += DIVIDE_UP(segment->samples, IMPORTED_PER_GROUP);
        arguments.segments[i] = (struct imported_segment){
            {segment->pcm.bytes, segment->samples, segment->plane_stride}, pcm, groups};
        pcm += imported_bytes(job, segment);
    }
    return gpu_launch(executor->gpu, executor->stream, KERNEL_IMPORT_CLIPS, groups, IMPORT_THREADS,
                      &arguments, failure);
}

static void list_spans(const struct gpu_executor *executor, const struct encode_job *job,
                       struct pass_span *span) {
    const uint8_t *imported = device_pointer(executor->pcm.address);
    for (uint32_t i = 0; i < job->segment_count; i++) {
        const struct segment *segment = &job->segments[i];
        const uint8_t *pcm = needs_import(job) ? imported : segment->pcm.bytes;
        for (size_t start = 0; start < segment->samples; start += job->plan.span)
            *span++ = (struct pass_span){
                .position = segment->position + start,
                .pcm = pcm + start * SAMPLE_BYTES(job->plan.format),
                .samples = (uint32_t)LESSER(job->plan.span, segment->samples - start)};
        if (needs_import(job))
            imported += imported_bytes(job, segment);
    }
}

// How many of these spans lie close enough together to be copied at once, and their bytes.
static uint32_t gather_spans(const struct plan *plan, const struct pass_span *spans, uint32_t most,
                             size_t *bytes) {
    uint32_t count = 0;
    for (*bytes = 0; count < most; count++) {
        const size_t end = (size_t)(spans[count].pcm - spans->pcm) +
                           spans[count].samples * SAMPLE_BYTES(plan->format);
        if (end > encode_scratch_pcm_bytes(plan, most))
            break;
        *bytes = end;
    }
    return count;
}

// Queues a pass of at most `*count` spans, and sets how many it took.
static bool queue_pass(struct gpu_executor *executor, const struct encode_job *job,
                       struct pass_span *spans, uint32_t *count, struct frame_entry *frames,
                       bool starts_job, struct failure *failure) {
    const uint8_t *host_pcm = spans->pcm;
    size_t pcm_bytes = 0;
    if (!is_on_device(job))
        *count = gather_spans(&job->plan, spans, *count, &pcm_bytes);
    struct pass pass =
        encode_scratch_lay_out(&job->plan, *count, pcm_bytes, executor->scratch.address);
    pass.starts_job = starts_job;
    pass.output =
        job->output.on_device ? job->output.bytes : device_pointer(executor->output.address);
    pass.frames = frames;
    for (uint32_t i = 0; pcm_bytes && i < *count; i++)
        spans[i].pcm = pass.pcm + (spans[i].pcm - host_pcm);
    return stopwatch_mark(&executor->stopwatch, GPU_STAGE_NONE, failure) &&
           executor_copy_in(executor, pass.spans, spans, *count * sizeof *spans, failure) &&
           (!pcm_bytes || executor_copy_in(executor, pass.pcm, host_pcm, pcm_bytes, failure)) &&
           stopwatch_mark(&executor->stopwatch, GPU_STAGE_COPY_IN, failure) &&
           encode_launch(executor->gpu, executor->stream, &executor->stopwatch, &pass, failure);
}

static bool queue_job(struct gpu_executor *executor, const struct encode_job *job,
                      struct failure *failure) {
    size_t bytes;
    find_tables(job, NULL, &bytes);
    if (!executor_reserve_tables(executor, bytes, failure) ||
        !reserve_memory(executor, job, failure))
        return false;
    const struct tables host = find_tables(job, executor->tables, &bytes);
    const struct tables device = find_tables(job, executor->device_tables, &bytes);
    *host.has_misfit = false;
    list_spans(executor, job, host.spans);
    if (needs_import(job) && !import_clips(executor, job, device.has_misfit, failure))
        return false;

    const size_t total = host.span_count;
    const size_t capacity =
        encode_scratch_span_capacity(&job->plan, !is_on_device(job), executor->scratch.bytes);
    // Passes of equal size, since a short one leaves most of the GPU idle.
    const size_t even = DIVIDE_UP(total, DIVIDE_UP(total, capacity));
    for (size_t first = 0; first < total;) {
        uint32_t count = (uint32_t)LESSER(even, total - first);
        if (!queue_pass(executor, job, host.spans + first, &count,
                        device.frames + first * SPAN_BLOCKS(&job->plan), first == 0, failure))
            return false;
        first += count;
    }
    return executor_mark_done(executor, failure);
}

bool gpu_encode_submit(struct gpu_executor *executor, struct encode_job *job,
                       struct failure *failure) {
    return gpu_enter(executor->gpu, failure) &&
           executor_leave(executor, queue_job(executor, job, failure));
}

// Leaves the empty places out of the table of frames, and finds each segment's share. Returns
// the bytes of all.
static size_t collect_frames(const struct gpu_executor *executor, struct encode_job *job) {
    const struct tables tables = find_tables(job, executor->tables, &(size_t){0});
    const struct frame_entry *place = tables.frames;
    size_t bytes = 0;
    job->has_misfit = *tables.has_misfit;
    for (uint32_t i = 0; i < job->segment_count; i++) {
        struct segment *segment = job_begin_segment(job, i);
        const struct frame_entry *end =
            place + spans_in(&job->plan, segment) * SPAN_BLOCKS(&job->plan);
        for (; place < end; place++)
            if (place->samples)
                segment_add_frame(segment, *place);
        bytes += segment->flac_bytes;
    }
    return bytes;
}

// A kernel could write to the host without waiting for the size, but its stores starve the copies
// that are coming in.
static bool collect_job(struct gpu_executor *executor, struct encode_job *job,
                        struct failure *failure) {
    const char *action = "encode on the GPU";
    if (!executor_await(executor, action, failure))
        return false;
    const size_t bytes = collect_frames(executor, job);
    return job->output.on_device ||
           (stopwatch_mark(&executor->stopwatch, GPU_STAGE_NONE, failure) &&
            executor_copy_out(executor, job->output.bytes, device_pointer(executor->output.address),
                              bytes, failure) &&
            stopwatch_mark(&executor->stopwatch, GPU_STAGE_COPY_OUT, failure) &&
            executor_mark_done(executor, failure) && executor_await(executor, action, failure));
}

bool gpu_encode_wait(struct gpu_executor *executor, struct encode_job *job,
                     struct failure *failure) {
    return gpu_enter(executor->gpu, failure) &&
           executor_leave(executor, collect_job(executor, job, failure) &&
                                        stopwatch_read(&executor->stopwatch, failure));
}
