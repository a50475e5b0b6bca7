// The tasks that fill a job from its streams' sources, and send it on in its direction.
#include "engine/run.h"

static bool check_length(const struct stream *stream, uint64_t samples, struct failure *failure) {
    const struct streaminfo info = plan_streaminfo(&stream->plan);
    return stream->direction != TO_FLAC || streaminfo_check_length(&info, samples, failure);
}

uint32_t read_segment(struct run *run, const struct segment_state *state, size_t first) {
    const struct segment *segment = state->segment;
    struct stream *stream = state->owner->stream;
    if (stream_is_doomed(run, state->owner))
        return 0;
    if (segment->pcm.on_device)
        return segment->samples;
    struct failure failure;
    size_t got = 0;
    if (stream->read(stream, segment->position + first, segment->samples - first,
                     segment->pcm.bytes + first * SAMPLE_BYTES(stream->format), &got, &failure) &&
        check_length(stream, segment->position + first + got, &failure)) {
        if (first + got == segment->samples || stream->samples == FLACUDA_UNKNOWN_LENGTH)
            return (uint32_t)(first + got);
        fail(&failure, FLACUDA_ERROR_INPUT, "the audio ends before its stated length");
    }
    stream_fail(run, state->owner, &failure);
    return 0;
}

void finish_read(struct run *run, struct segment_state *state, uint32_t samples) {
    struct open_stream *open = state->owner;
    if (open->end == FLACUDA_UNKNOWN_LENGTH) {
        const uint64_t reached = state->segment->position + samples;
        if (samples < state->segment->samples)
            open->end = reached;
        run_add_work(run, open, samples, reached);
    }
    state->segment->samples = samples;
    state->is_read = true;
    stream_advance(run, open);
}

void send_on(struct run *run, struct job *job) {
    if (job->direction == TO_FLAC)
        queue_push(job->for_gpu ? &run->to_submit : &run->to_encode, &job->link);
    else
        job_complete(run, job);
}

static void read_job(struct run *run, struct job *job) {
    struct failure failure;
    uint32_t samples[MAX_JOB_SEGMENTS];
    const unsigned count = job->segment_count;
    task_leave_lock(run, STAGE_READ);
    const bool has_memory = job_lay_out(job, &failure);
    for (unsigned i = 0; i < count; i++)
        samples[i] = has_memory ? read_segment(run, &job->states[i], 0) : 0;
    task_retake_lock(run, STAGE_READ);

    job_pool_recount(&run->context->jobs, job);
    if (!has_memory)
        run_fail(run, &failure);
    for (unsigned i = 0; i < count; i++) {
        job->states[i].owner->is_reading = false;
        finish_read(run, &job->states[i], samples[i]);
    }
    send_on(run, job);
}

void task_read(struct run *run, struct worker *worker) {
    struct job *job = job_pool_take(&worker->context->jobs);
    if (job) {
        build_job(run, job);
        job_pool_recount(&worker->context->jobs, job);
        (job->is_decoding ? guess_job : read_job)(run, job);
    } else {
        struct failure failure;
        fail_out_of_memory(&failure);
        run_fail(run, &failure);
    }
}

// A job whose PCM is on the device comes to the host if the GPU could not encode it, or met a value
// that does not fit: the host's reader then says which.
void task_reread(struct run *run, struct worker *worker) {
    (void)worker;
    struct job *job = pop_job(&run->to_reread);
    for (unsigned i = 0; i < job->segment_count; i++)
        job->segments[i].pcm.on_device = false;
    read_job(run, job);
}
