// How much work a run holds, and whether that is worth starting the GPU for.
#include "base/portable.h"
#include "engine/run.h"

struct workload run_expected_work(const struct run *run) {
    struct workload work = run->work;
    if (run->streams_opened >= STREAMS_TO_ESTIMATE) {
        const double scale = (double)run->list->count / (double)run->streams_opened;
        work.bytes *= scale;
        work.weighted_bytes *= scale;
        work.verified_bytes *= scale;
    }
    return work;
}

void run_add_work(struct run *run, const struct open_stream *open, uint64_t samples,
                  uint64_t length) {
    const struct stream *stream = open->stream;
    const size_t sample_bytes = SAMPLE_BYTES(stream->format);
    const double bytes = (double)(samples * sample_bytes);
    struct workload *work = &run->work;
    work->bytes += bytes;
    const uint32_t cpu_cost = stream->plan.cpu_cost + (stream->frames ? DECODE_CPU_COST : 0);
    work->weighted_bytes += bytes * cpu_cost / 100;
    work->verified_bytes += stream->verify ? bytes : 0;
    if (open->is_tapped)
        work->longest_hashed = GREATER(work->longest_hashed, (double)(length * sample_bytes));

    flacuda_context *context = run->context;
    struct accelerator *accelerator = &context->accelerator;
    if (context->options.backend != FLACUDA_BACKEND_AUTO || accelerator->state != ACCELERATOR_OFF ||
        !run->descriptors.can_start_gpu)
        return;
    // Work of unknown length comes into sight only as it is done, so it is no forecast.
    const unsigned processors = context->processors;
    const struct workload expected = run_expected_work(run);
    if (run->has_unknown_length
            ? accelerator->seconds_forgone + accelerator_saving(&expected, processors) >
                  GPU_PATIENCE_SECONDS
            : accelerator_pays(accelerator, &expected, processors)) {
        accelerator->state = ACCELERATOR_WANTED;
        condition_wake_one(&context->wake_caller);
    }
}
