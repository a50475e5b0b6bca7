// The tasks that fill a job from its streams' sources, and send it on in its direction.
#include "engine/run.h"

static bool check_length(const struct stream *stream, uint64_t samples, struct failure *failure) {
    const struct streaminfo info = plan_streaminfo(&stream->plan);
    return stream->direction != TO_FLAC || streaminfo_check_length(&info, samples, failure);
}

// Reads a segment from its sample `first` on. Returns how many samples it has in all.
static uint32_t read_segment(struct run *run, const struct segment_state *state, size_t first) {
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

static void finish_read(struct run *run, struct segment_state *state, uint32_t samples) {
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

static void send_on(struct run *run, struct job *job) {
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

static void guess_segment(struct run *run, struct job *job, struct segment_state *state) {
    const struct segment *segment = state->segment;
    const struct stream *stream = state->owner->stream;
    const uint64_t start = stream->first_sample + segment->position;
    const struct wanted_samples wanted = {start, start + segment->samples,
                                          (uint32_t)(segment->pcm.bytes - job->memory)};
    struct failure failure;
    if (!stream_is_doomed(run, state->owner) &&
        !guess_frames(&stream->frames->chain, &stream->frames->guess_cursor, wanted, wanted.end,
                      &job->batch, &state->guess, &failure))
        stream_fail(run, state->owner, &failure);
}

static void plan_decoding(struct job *job) {
    job->decode = frame_batch_job(&job->batch, job->format, job->memory,
                                  (size_t)(job->encode.output.bytes - job->memory));
    job->decode.exports = job->exports;
    for (unsigned i = 0; i < job->segment_count; i++) {
        const struct segment_state *state = &job->states[i];
        const struct stream *stream = state->owner->stream;
        if (!stream->device_array || !state->guess.count)
            continue;
        job->decode.export_layout = *stream->layout;
        job->exports[job->decode.export_count++] = (struct exported_run){
            state->guess.wanted.pcm_offset, state->segment->samples,
            stream->device_array + state->segment->position * clip_sample_step(stream->layout),
            stream->plane_stride};
    }
}

static void guess_job(struct run *run, struct job *job) {
    struct failure failure;
    task_leave_lock(run, STAGE_READ);
    frame_batch_empty(&job->batch);
    const bool has_memory = job_lay_out(job, &failure);
    for (unsigned i = 0; has_memory && i < job->segment_count; i++)
        guess_segment(run, job, &job->states[i]);
    if (has_memory)
        plan_decoding(job);
    task_retake_lock(run, STAGE_READ);

    job_pool_recount(&run->context->jobs, job);
    if (!has_memory)
        run_fail(run, &failure);
    for (unsigned i = 0; i < job->segment_count; i++) {
        job->states[i].owner->is_reading = false;
        stream_advance(run, job->states[i].owner);
    }
    if (job->batch.frame_count)
        queue_push(job->for_gpu ? &run->to_submit : &run->to_decode, &job->link);
    else
        job_decoded(run, job);
}

// Returns how many of the segment's samples its frames gave.
static size_t accept_frames(struct run *run, const struct segment_state *state) {
    struct failure failure;
    size_t accepted = 0;
    if (!stream_is_doomed(run, state->owner) &&
        !frame_reader_accept(state->owner->stream->frames, &state->job->batch, &state->guess,
                             state->job->memory, &accepted, &failure))
        stream_fail(run, state->owner, &failure);
    return accepted;
}

static struct open_stream *next_acceptable(const struct run *run) {
    return OWNER_OF(run->acceptable.first, struct open_stream, accept_link);
}

// Accepting usually takes less time than the lock does, so one task serves many streams.
void task_accept(struct run *run, struct worker *worker) {
    (void)worker;
    struct segment_state *states[MAX_JOB_SEGMENTS];
    size_t accepted[MAX_JOB_SEGMENTS];
    uint32_t samples[MAX_JOB_SEGMENTS];
    unsigned count = 0;
    do {
        states[count++] =
            OWNER_OF(next_acceptable(run)->unaccepted.first, struct segment_state, accept_link);
        queue_pop(&run->acceptable);
    } while (count < COUNT_OF(states) && run->acceptable.count &&
             !states[0]->owner->accepts_slowly && !next_acceptable(run)->accepts_slowly);

    task_leave_lock(run, STAGE_ACCEPT);
    for (unsigned i = 0; i < count; i++) {
        accepted[i] = accept_frames(run, states[i]);
        samples[i] = read_segment(run, states[i], accepted[i]);
    }
    task_retake_lock(run, STAGE_ACCEPT);

    for (unsigned i = 0; i < count; i++) {
        struct open_stream *open = states[i]->owner;
        const bool needed_a_read = accepted[i] < samples[i];
        states[i]->segment->is_exported &= !needed_a_read;
        open->accepts_slowly = needed_a_read || open->stream->frames->asks_libflac;
        open->is_accepting = false;
        queue_pop(&open->unaccepted);
        finish_read(run, states[i], samples[i]);
        if (--states[i]->job->unaccepted == 0)
            send_on(run, states[i]->job);
    }
}

void task_read(struct run *run, struct worker *worker) {
    struct job *job = job_pool_take(&worker->context->jobs);
    if (job) {
        build_job(run, job);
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
