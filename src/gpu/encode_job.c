#include "gpu/encode_job.h"

#include <string.h>

#include "base/arena.h"
#include "gpu/encode_check.h"
#include "gpu/encode_launch.h"
#include "gpu/encode_scratch.h"
#include "gpu/executor.h"
#include "pcm/checksum.h"

struct findings {
    uint32_t has_misfit, import_differs; // set by kernels
    uint64_t pcm_checksum;               // of the PCM in host memory, as the host sees it
};

// A job's tables, in its executor's pinned memory.
struct tables {
    size_t span_count;
    struct pass_span *spans;
    struct receipt *receipts; // one for each place for a block
    struct findings *findings;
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
    tables.receipts =
        arena_take(&arena, tables.span_count * SPAN_BLOCKS(&job->plan), sizeof *tables.receipts);
    tables.findings = arena_take(&arena, 1, sizeof *tables.findings);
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

static size_t output_room(const struct encode_job *job) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < job->segment_count; i++)
        bytes += plan_max_bytes(&job->plan, job->segments[i].samples);
    return bytes;
}

static bool reserve_memory(struct gpu_executor *executor, const struct encode_job *job,
                           struct failure *failure) {
    const size_t output = job->output.on_device ? 0 : output_room(job) + JOB_BUFFER_SLACK;
    size_t pcm = 0;
    for (uint32_t i = 0; i < job->segment_count; i++)
        pcm += imported_bytes(job, &job->segments[i]);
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

// Queues the kernel that turns the caller's clips into canonical PCM, or the one that checks that.
// Either sets `flag` for a value that is wrong.
static bool launch_on_clips(struct gpu_executor *executor, const struct encode_job *job,
                            enum gpu_kernel kernel, uint32_t *flag, struct failure *failure) {
    if (!needs_import(job))
        return true;
    struct import_arguments arguments = {.layout = job->device_layout, .flag = flag};
    uint8_t *pcm = device_pointer(executor->pcm.address);
    uint32_t groups = 0;
    for (uint32_t i = 0; i < job->segment_count; i++) {
        const struct segment *segment = &job->segments[i];
        groups += DIVIDE_UP(segment->samples, IMPORTED_PER_GROUP);
        arguments.segments[i] = (struct imported_segment){
            {segment->pcm.bytes, segment->samples, segment->plane_stride}, pcm, groups};
        pcm += imported_bytes(job, segment);
    }
    return gpu_launch(executor->gpu, executor->stream, kernel, groups, IMPORT_THREADS, &arguments,
                      failure);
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
        *bytes = ROUND_UP(end, 16); // the check loads whole quads
    }
    return count;
}

// The checksum of the PCM of a pass's spans, from where it was copied.
static uint64_t host_checksum(const struct pass *pass, const struct pass_span *spans,
                              const uint8_t *host_pcm) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < pass->span_count; i++) {
        const size_t place = (size_t)(spans[i].pcm - pass->pcm);
        sum +=
            checksum(host_pcm + place, spans[i].samples * SAMPLE_BYTES(pass->plan.format), place);
    }
    return sum;
}

// Queues a pass of at most `*count` spans from the `first`, and sets how many it took.
static bool queue_pass(struct gpu_executor *executor, const struct encode_job *job,
                       const struct tables *host, const struct tables *device, size_t first,
                       uint32_t *count, struct failure *failure) {
    struct pass_span *spans = host->spans + first;
    const uint8_t *host_pcm = spans->pcm;
    size_t pcm_bytes = 0;
    if (!is_on_device(job))
        *count = gather_spans(&job->plan, spans, *count, &pcm_bytes);
    struct pass pass =
        encode_scratch_lay_out(&job->plan, *count, pcm_bytes, executor->scratch.address);
    pass.starts_job = first == 0;
    pass.output =
        job->output.on_device ? job->output.bytes : device_pointer(executor->output.address);
    pass.output_room = output_room(job);
    pass.host_spans = device->spans + first;
    pass.receipts = device->receipts + first * SPAN_BLOCKS(&job->plan);
    for (uint32_t i = 0; pcm_bytes && i < *count; i++)
        spans[i].pcm = pass.pcm + (spans[i].pcm - host_pcm);
    const bool ok =
        stopwatch_mark(&executor->stopwatch, GPU_STAGE_NONE, failure) &&
        executor_copy_in(executor, pass.spans, spans, *count * sizeof *spans, failure) &&
        (!pcm_bytes || executor_copy_in(executor, pass.pcm, host_pcm, pcm_bytes, failure)) &&
        stopwatch_mark(&executor->stopwatch, GPU_STAGE_COPY_IN, failure) &&
        encode_launch(executor->gpu, executor->stream, &executor->stopwatch, &pass, failure);
    if (ok && pcm_bytes) // while the GPU works
        host->findings->pcm_checksum += host_checksum(&pass, spans, host_pcm);
    return ok;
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
    memset(executor->tables, 0, bytes);
    list_spans(executor, job, host.spans);
    if (!launch_on_clips(executor, job, KERNEL_IMPORT_CLIPS, &device.findings->has_misfit, failure))
        return false;

    const size_t total = host.span_count;
    const size_t capacity =
        encode_scratch_span_capacity(&job->plan, !is_on_device(job), executor->scratch.bytes);
    // Passes of equal size, since a short one leaves most of the GPU idle.
    const size_t even = DIVIDE_UP(total, DIVIDE_UP(total, capacity));
    for (size_t first = 0; first < total;) {
        uint32_t count = (uint32_t)LESSER(even, total - first);
        if (!queue_pass(executor, job, &host, &device, first, &count, failure))
            return false;
        first += count;
    }
    return launch_on_clips(executor, job, KERNEL_CHECK_IMPORT, &device.findings->import_differs,
                           failure) &&
           executor_mark_done(executor, failure);
}

size_t gpu_encode_job_bytes(const struct plan *plan, size_t pcm_bytes) {
    const size_t spans = encode_scratch_span_capacity(plan, true, SCRATCH_PER_PCM_BYTE * pcm_bytes);
    const size_t pass = GREATER(spans, 1) * plan->span * SAMPLE_BYTES(plan->format);
    return pass < pcm_bytes ? pcm_bytes / pass * pass : pcm_bytes;
}

bool gpu_encode_submit(struct gpu_executor *executor, struct encode_job *job,
                       struct failure *failure) {
    return gpu_enter(executor->gpu, failure) &&
           executor_leave(executor, queue_job(executor, job, failure));
}

static bool await_job(struct gpu_executor *executor, struct failure *failure) {
    return executor_await(executor, "encode on the GPU", failure);
}

// A kernel could write to the host without waiting for the size, but its stores starve the copies
// that are coming in.
static bool fetch_frames(struct gpu_executor *executor, uint8_t *to,
                         const struct receipt_totals *totals, struct failure *failure) {
    return stopwatch_mark(&executor->stopwatch, GPU_STAGE_NONE, failure) &&
           executor_copy_out(executor, to, device_pointer(executor->output.address),
                             totals->flac_bytes, failure) &&
           stopwatch_mark(&executor->stopwatch, GPU_STAGE_COPY_OUT, failure) &&
           executor_mark_done(executor, failure) && await_job(executor, failure) &&
           check_passes(checksum(to, totals->flac_bytes, 0) == totals->flac_checksum,
                        "frames changed on their way to the host", failure);
}

static bool collect_job(struct gpu_executor *executor, struct encode_job *job,
                        struct failure *failure) {
    if (!await_job(executor, failure))
        return false;
    const struct tables tables = find_tables(job, executor->tables, &(size_t){0});
    const struct findings findings = *tables.findings;
    job->has_misfit = findings.has_misfit;
    if (job->has_misfit)
        return true;
    struct receipt_totals totals;
    return take_receipts(job, tables.receipts, output_room(job), &totals, failure) &&
           check_passes(totals.pcm_checksum == findings.pcm_checksum && !findings.import_differs,
                        "samples changed in the GPU's memory", failure) &&
           (job->output.on_device || fetch_frames(executor, job->output.bytes, &totals, failure));
}

bool gpu_encode_wait(struct gpu_executor *executor, struct encode_job *job,
                     struct failure *failure) {
    return gpu_enter(executor->gpu, failure) &&
           executor_leave(executor, collect_job(executor, job, failure) &&
                                        stopwatch_read(&executor->stopwatch, failure));
}
