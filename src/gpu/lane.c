#include "gpu/lane.h"

#include <stdlib.h>

#include "gpu/buffer.h"
#include "gpu/encode_launch.h"
#include "gpu/encode_scratch.h"

struct gpu_lane {
    struct gpu *gpu;
    const struct cuda_driver *cuda;
    CUstream stream;
    CUevent done;
    struct stopwatch stopwatch;
    struct device_buffer scratch;
    struct device_buffer output; // where frames wait until their size is known, to be copied out

    struct job *job;
    // Pinned: the job's spans, then an entry for each place for a block.
    struct pass_span *spans;
    struct frame_entry *frames;
    size_t table_bytes;
};

static bool start_lane(struct gpu_lane *lane, size_t pcm_bytes, bool time_stages,
                       struct failure *failure) {
    const char *action = "set up the GPU";
    return gpu_check(lane->gpu, lane->cuda->cuStreamCreate(&lane->stream, CU_STREAM_NON_BLOCKING),
                     action, failure) &&
           gpu_check(lane->gpu,
                     lane->cuda->cuEventCreate(&lane->done,
                                               CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING),
                     action, failure) &&
           (!time_stages || stopwatch_start(&lane->stopwatch, lane->gpu, lane->stream, failure)) &&
           device_buffer_reserve(lane->gpu, &lane->output, pcm_bytes + pcm_bytes / 4, 0, failure) &&
           device_buffer_reserve(lane->gpu, &lane->scratch, pcm_bytes,
                                 GPU_LANE_BYTES_PER_PCM_BYTE * pcm_bytes, failure);
}

struct gpu_lane *gpu_lane_create(struct gpu *gpu, size_t pcm_bytes, bool time_stages,
                                 struct failure *failure) {
    struct gpu_lane *lane = calloc(1, sizeof *lane);
    if (!lane) {
        fail_out_of_memory(failure);
        return NULL;
    }
    lane->gpu = gpu;
    lane->cuda = gpu_driver(gpu);
    bool started = false;
    if (gpu_enter(gpu, failure)) {
        started = start_lane(lane, pcm_bytes, time_stages, failure);
        gpu_leave(gpu);
    }
    if (started)
        return lane;
    gpu_lane_destroy(lane);
    return NULL;
}

void gpu_lane_destroy(struct gpu_lane *lane) {
    struct failure ignored;
    if (lane && gpu_enter(lane->gpu, &ignored)) {
        stopwatch_release(&lane->stopwatch);
        if (lane->spans)
            lane->cuda->cuMemFreeHost(lane->spans);
        device_buffer_release(lane->gpu, &lane->scratch);
        device_buffer_release(lane->gpu, &lane->output);
        if (lane->done)
            lane->cuda->cuEventDestroy(lane->done);
        if (lane->stream)
            lane->cuda->cuStreamDestroy(lane->stream);
        gpu_leave(lane->gpu);
    }
    free(lane);
}

CUstream gpu_lane_stream(const struct gpu_lane *lane) {
    return lane->stream;
}

static size_t span_count(const struct plan *plan, const struct segment *segment) {
    return DIVIDE_UP((size_t)segment->samples, plan->span);
}

static bool reserve_tables(struct gpu_lane *lane, size_t spans, struct failure *failure) {
    // Pinning is slow, so a usual job should never regrow them.
    enum { LEAST_TABLE_BYTES = 1 << 20 };
    const struct plan *plan = &lane->job->plan;
    const size_t bytes = spans * (sizeof *lane->spans + SPAN_BLOCKS(plan) * sizeof *lane->frames);
    if (bytes > lane->table_bytes) {
        if (lane->spans)
            lane->cuda->cuMemFreeHost(lane->spans);
        lane->spans = NULL;
        lane->table_bytes = 0;
        const size_t grown = ROUND_UP(bytes, LEAST_TABLE_BYTES);
        void *tables;
        if (!gpu_check_pinning(
                lane->gpu, lane->cuda->cuMemHostAlloc(&tables, grown, CU_MEMHOSTALLOC_DEVICEMAP),
                failure))
            return false;
        lane->spans = tables;
        lane->table_bytes = grown;
    }
    lane->frames = (struct frame_entry *)(lane->spans + spans);
    return true;
}

static bool list_spans(struct gpu_lane *lane, size_t *count, struct failure *failure) {
    const struct job *job = lane->job;
    const struct segment *end = job->segments + job->segment_count;
    *count = 0;
    for (const struct segment *segment = job->segments; segment < end; segment++)
        *count += span_count(&job->plan, segment);
    if (!reserve_tables(lane, *count, failure))
        return false;
    struct pass_span *span = lane->spans;
    for (const struct segment *segment = job->segments; segment < end; segment++)
        for (size_t start = 0; start < segment->samples; start += job->plan.span)
            *span++ = (struct pass_span){
                .position = segment->position + start,
                .pcm_offset = segment->pcm_offset + start * SAMPLE_BYTES(job->plan.format),
                .samples = (uint32_t)LESSER(job->plan.span, segment->samples - start)};
    return true;
}

// How many of these spans lie close enough together to be copied at once, and their bytes.
// Their offsets become relative to the first one's.
static uint32_t gather_spans(const struct plan *plan, struct pass_span *spans, uint32_t most,
                             size_t *bytes) {
    const uint64_t base = spans->pcm_offset;
    uint32_t count = 0;
    for (*bytes = 0; count < most && spans[count].pcm_offset >= base + *bytes; count++) {
        const size_t end =
            spans[count].pcm_offset - base + spans[count].samples * SAMPLE_BYTES(plan->format);
        if (end > encode_scratch_pcm_bytes(plan, most))
            break;
        spans[count].pcm_offset -= base;
        *bytes = end;
    }
    return count;
}

static bool copy_in(struct gpu_lane *lane, const void *to, const void *from, size_t bytes,
                    struct failure *failure) {
    return gpu_check(lane->gpu,
                     lane->cuda->cuMemcpyHtoDAsync((CUdeviceptr)to, from, bytes, lane->stream),
                     "copy to the GPU", failure);
}

static void *as_pointer(CUdeviceptr address) {
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static bool reserve_memory(struct gpu_lane *lane, struct failure *failure) {
    const struct job *job = lane->job;
    size_t output = 0;
    for (uint32_t i = 0; i < job->segment_count && !job->output_on_device; i++)
        output += plan_max_bytes(&job->plan, job->segments[i].samples);
    const size_t one_span = encode_scratch_bytes(&job->plan, !job->pcm_on_device, 1);
    const size_t scratch = lane->scratch.bytes;
    // The scratch may have taken all that was free, and it alone can do with less.
    if (output > lane->output.bytes)
        device_buffer_release(lane->gpu, &lane->scratch);
    return device_buffer_reserve(lane->gpu, &lane->output, output, output + output / 16, failure) &&
           device_buffer_reserve(lane->gpu, &lane->scratch, one_span, scratch, failure);
}

static bool mark_done(struct gpu_lane *lane, struct failure *failure) {
    return gpu_check(lane->gpu, lane->cuda->cuEventRecord(lane->done, lane->stream),
                     "queue work on the GPU", failure);
}

static bool queue_passes(struct gpu_lane *lane, struct failure *failure) {
    const struct job *job = lane->job;
    size_t total;
    CUdeviceptr frames;
    if (!list_spans(lane, &total, failure) ||
        !gpu_check(lane->gpu, lane->cuda->cuMemHostGetDevicePointer(&frames, lane->frames, 0),
                   "map memory for the GPU", failure) ||
        !reserve_memory(lane, failure))
        return false;
    const size_t capacity =
        encode_scratch_span_capacity(&job->plan, !job->pcm_on_device, lane->scratch.bytes);
    // Passes of equal size, since a short one leaves most of the GPU idle.
    const size_t even = DIVIDE_UP(total, DIVIDE_UP(total, capacity));
    for (size_t first = 0; first < total;) {
        struct pass_span *spans = lane->spans + first;
        const uint8_t *pcm = job->pcm + spans->pcm_offset;
        size_t pcm_bytes = 0;
        uint32_t count = (uint32_t)LESSER(even, total - first);
        if (!job->pcm_on_device)
            count = gather_spans(&job->plan, spans, count, &pcm_bytes);

        struct pass pass =
            encode_scratch_lay_out(&job->plan, count, pcm_bytes, lane->scratch.address);
        pass.starts_job = first == 0;
        pass.output = job->output_on_device ? job->output : as_pointer(lane->output.address);
        pass.frames = (struct frame_entry *)as_pointer(frames) + first * pass.blocks_per_span;
        if (job->pcm_on_device)
            pass.pcm = job->pcm;
        if (!stopwatch_mark(&lane->stopwatch, GPU_STAGE_NONE, failure) ||
            !copy_in(lane, pass.spans, spans, count * sizeof *spans, failure) ||
            (pcm_bytes && !copy_in(lane, pass.pcm, pcm, pcm_bytes, failure)) ||
            !stopwatch_mark(&lane->stopwatch, GPU_STAGE_COPY_IN, failure) ||
            !encode_launch(lane->gpu, lane->stream, &lane->stopwatch, &pass, failure))
            return false;
        first += count;
    }
    return mark_done(lane, failure);
}

bool gpu_lane_submit(struct gpu_lane *lane, struct job *job, struct failure *failure) {
    lane->job = job;
    if (!job->segment_count)
        return true;
    if (!gpu_enter(lane->gpu, failure))
        return false;
    const bool queued = queue_passes(lane, failure);
    if (!queued)
        lane->cuda->cuStreamSynchronize(lane->stream);
    gpu_leave(lane->gpu);
    return queued;
}

// Leaves the empty places out of the table of frames, and finds each segment's share. Returns
// the bytes of all.
static size_t collect_frames(const struct gpu_lane *lane) {
    struct job *job = lane->job;
    const struct frame_entry *place = lane->frames;
    size_t bytes = 0;
    for (uint32_t i = 0; i < job->segment_count; i++) {
        struct segment *segment = job_begin_segment(job, i);
        const struct frame_entry *end =
            place + span_count(&job->plan, segment) * SPAN_BLOCKS(&job->plan);
        for (; place < end; place++)
            if (place->samples)
                job_add_frame(job, segment, *place);
        bytes += segment->output_bytes;
    }
    return bytes;
}

static bool await_done(struct gpu_lane *lane, struct failure *failure) {
    return gpu_check(lane->gpu, lane->cuda->cuEventSynchronize(lane->done), "encode on the GPU",
                     failure);
}

// A kernel could write to the host without waiting for the size, but its stores starve the copies
// that are coming in.
static bool copy_out(struct gpu_lane *lane, size_t bytes, struct failure *failure) {
    if (lane->job->output_on_device || !bytes)
        return true;
    return stopwatch_mark(&lane->stopwatch, GPU_STAGE_NONE, failure) &&
           gpu_check(lane->gpu,
                     lane->cuda->cuMemcpyDtoHAsync(lane->job->output, lane->output.address, bytes,
                                                   lane->stream),
                     "copy from the GPU", failure) &&
           stopwatch_mark(&lane->stopwatch, GPU_STAGE_COPY_OUT, failure) &&
           mark_done(lane, failure) && await_done(lane, failure);
}

bool gpu_lane_wait(struct gpu_lane *lane, struct failure *failure) {
    if (!gpu_enter(lane->gpu, failure))
        return false;
    const bool done = await_done(lane, failure) && copy_out(lane, collect_frames(lane), failure) &&
                      stopwatch_read(&lane->stopwatch, failure);
    if (!done)
        lane->cuda->cuStreamSynchronize(lane->stream);
    gpu_leave(lane->gpu);
    return done;
}

double gpu_lane_stage_seconds(const struct gpu_lane *lane, int stage) {
    return lane->stopwatch.seconds[stage];
}
