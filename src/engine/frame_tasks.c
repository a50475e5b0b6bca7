// The way into a job for a FLAC file: its frames are guessed, and once decoded, accepted in order.
#include "engine/run.h"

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
        job->decode.export_layout.format = job->format; // clips of one batch may differ in it
        job->exports[job->decode.export_count++] = (struct exported_range){
            state->guess.wanted.pcm_offset, state->segment->samples,
            stream->device_array + state->segment->position * clip_sample_step(stream->layout),
            stream->plane_stride};
    }
}

void guess_job(struct run *run, struct job *job) {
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

static void swap_verifiers(struct worker *worker, struct frame_reader *frames) {
    struct verifier *ours = worker->toolkit.verifier;
    worker->toolkit.verifier = frames->verifier;
    frames->verifier = ours;
}

// Returns how many of the segment's samples its frames gave. The reader borrows the worker's
// verifier, since it keeps none of its own from one segment to the next.
static size_t accept_frames(struct run *run, struct worker *worker,
                            const struct segment_state *state) {
    if (stream_is_doomed(run, state->owner))
        return 0;
    struct frame_reader *frames = state->owner->stream->frames;
    struct failure failure;
    size_t accepted = 0;
    swap_verifiers(worker, frames);
    if (frame_reader_accept(frames, &state->job->batch, &state->guess, state->job->memory,
                            &accepted, &failure))
        swap_verifiers(worker, frames);
    else // the verifier is of no more use, and goes with the reader
        stream_fail(run, state->owner, &failure);
    return accepted;
}

// What was not accepted was read on the CPU. A job that is encoded too counts only then.
static void count_decoded(struct run *run, const struct job *job, size_t accepted, size_t samples) {
    if (job->direction != TO_PCM || accepted > samples)
        return;
    if (accepted)
        *job->work_done += accepted * SAMPLE_BYTES(job->format);
    run->context->cpu_pcm_bytes += (samples - accepted) * SAMPLE_BYTES(job->format);
}

static struct open_stream *next_acceptable(const struct run *run) {
    return OWNER_OF(run->acceptable.first, struct open_stream, accept_link);
}

// Accepting usually takes less time than the lock does, so one task serves many streams.
void task_accept(struct run *run, struct worker *worker) {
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

    toolkit_pick_up(worker);
    task_leave_lock(run, STAGE_ACCEPT);
    for (unsigned i = 0; i < count; i++) {
        accepted[i] = accept_frames(run, worker, states[i]);
        samples[i] = read_segment(run, states[i], accepted[i]);
    }
    task_retake_lock(run, STAGE_ACCEPT);
    toolkit_put_down(worker);

    for (unsigned i = 0; i < count; i++) {
        struct open_stream *open = states[i]->owner;
        const bool needed_a_read = accepted[i] < samples[i];
        states[i]->segment->is_exported &= !needed_a_read;
        count_decoded(run, states[i]->job, accepted[i], samples[i]);
        open->accepts_slowly = needed_a_read || open->stream->frames->asks_libflac;
        open->is_accepting = false;
        queue_pop(&open->unaccepted);
        finish_read(run, states[i], samples[i]);
        if (--states[i]->job->unaccepted == 0)
            send_on(run, states[i]->job);
    }
}
