// The tasks that turn a job's PCM into checked frames: on the CPU or the GPU, then through libFLAC.
#include <zlib.h>

#include "engine/run.h"

static uint64_t job_pcm_bytes(const struct job *job) {
    uint64_t samples = 0;
    for (unsigned i = 0; i < job->segment_count; i++)
        samples += job->segments[i].samples;
    return samples * SAMPLE_BYTES(job->format);
}

static bool is_worth_encoding(const struct run *run, const struct job *job) {
    return !run->failed && job_pcm_bytes(job) > 0;
}

// `work_done` is the total of the back end that encoded the job.
static void finish_encoding(struct run *run, struct job *job, uint64_t *work_done) {
    *work_done += job_pcm_bytes(job);
    bool verify = false;
    for (unsigned i = 0; i < job->segment_count; i++)
        verify |= job->states[i].owner->stream->verify;
    if (verify)
        queue_push(&run->to_verify, &job->link);
    else
        job_complete(run, job);
}

static void abandon(struct run *run, struct job *job, const struct failure *failure) {
    run_fail(run, failure);
    job_complete(run, job);
}

static bool encode_on_cpu(struct worker *worker, struct job *job, struct failure *failure) {
    if (!worker->encoder)
        worker->encoder = cpu_encoder_create(worker->context->isa);
    return worker->encoder ? cpu_encode(worker->encoder, &job->encode, failure)
                           : fail_out_of_memory(failure);
}

void task_encode(struct run *run, struct worker *worker) {
    struct job *job = pop_job(&run->to_encode);
    if (!is_worth_encoding(run, job)) {
        job_complete(run, job);
        return;
    }
    struct failure failure;
    task_leave_lock(run, STAGE_ENCODE);
    const bool ok = encode_on_cpu(worker, job, &failure);
    task_retake_lock(run, STAGE_ENCODE);
    if (ok)
        finish_encoding(run, job, &run->context->cpu_pcm_bytes);
    else
        abandon(run, job, &failure);
}

// Under `auto`, the CPU does the job again, and all that follow it.
static void handle_gpu_failure(struct run *run, struct job *job, const struct failure *failure) {
    if (run->context->options.backend != FLACUDA_BACKEND_AUTO) {
        abandon(run, job, failure);
        return;
    }
    accelerator_give_up(&run->context->accelerator, failure);
    job->for_gpu = false;
    queue_push(job_is_on_device(job) ? &run->to_reread : &run->to_encode, &job->link);
}

void task_submit(struct run *run, struct worker *worker) {
    struct accelerator *accelerator = &worker->context->accelerator;
    struct job *job = pop_job(&run->to_submit);
    if (!is_worth_encoding(run, job) || !(run_uses_gpu(run) || job_is_on_device(job))) {
        queue_push(&run->to_encode, &job->link);
        return;
    }
    job->executor = accelerator_take_executor(accelerator);
    struct gpu_executor **executor = &accelerator->executors[job->executor];

    struct failure failure;
    task_leave_lock(run, STAGE_SUBMIT);
    if (!*executor)
        *executor = gpu_executor_create(accelerator->gpu, GPU_JOB_BYTES,
                                        worker->context->options.time_stages, &failure);
    const bool ok = *executor && job_pin(job, accelerator->gpu, &failure) &&
                    gpu_encode_submit(*executor, &job->encode, &failure);
    task_retake_lock(run, STAGE_SUBMIT);

    if (ok) {
        queue_push(&run->to_collect, &job->link);
    } else if (!*executor && accelerator->executor_count > 1) {
        // The device has no room for this executor, so the job waits for one of the others.
        accelerator->executor_count--;
        queue_push_front(&run->to_submit, &job->link);
    } else {
        accelerator_return_executor(accelerator, job->executor);
        handle_gpu_failure(run, job, &failure);
    }
}

void task_collect(struct run *run, struct worker *worker) {
    struct accelerator *accelerator = &worker->context->accelerator;
    struct job *job = pop_job(&run->to_collect);
    struct failure failure;
    task_leave_lock(run, STAGE_COLLECT);
    const bool ok = gpu_encode_wait(accelerator->executors[job->executor], &job->encode, &failure);
    task_retake_lock(run, STAGE_COLLECT);
    accelerator_return_executor(accelerator, job->executor);
    if (!ok)
        handle_gpu_failure(run, job, &failure);
    else if (job->encode.has_misfit)
        queue_push(&run->to_reread, &job->link);
    else
        finish_encoding(run, job, &run->context->gpu_pcm_bytes);
}

static bool verify(struct worker *worker, const struct stream *stream, struct segment *segment,
                   struct failure *failure) {
    if (!worker->verifier)
        worker->verifier = verifier_create();
    if (!worker->verifier)
        return fail_out_of_memory(failure);
    // Taken first, so that no change to the bytes can fall between the two checks.
    if (stream->checksum)
        segment->checksum = (uint32_t)crc32_z(0, segment->flac, segment->flac_bytes);
    const struct streaminfo info = plan_streaminfo(&stream->plan);
    if (verify_segment(worker->verifier, &info, segment, failure))
        return true;
    // libFLAC promises nothing of a decoder that has failed.
    verifier_destroy(worker->verifier);
    worker->verifier = NULL;
    return false;
}

void task_verify(struct run *run, struct worker *worker) {
    struct job *job = pop_job(&run->to_verify);
    task_leave_lock(run, STAGE_VERIFY);
    for (unsigned i = 0; i < job->segment_count; i++) {
        struct open_stream *open = job->states[i].owner;
        struct failure failure;
        if (job->segments[i].samples && open->stream->verify && !stream_is_doomed(run, open) &&
            !verify(worker, open->stream, &job->segments[i], &failure))
            stream_fail(run, open, &failure);
    }
    task_retake_lock(run, STAGE_VERIFY);
    job_complete(run, job);
}

// Unpinning waits for the GPU, so it must not hold up the threads that want the lock.
void task_destroy_job(struct run *run, struct worker *worker) {
    (void)worker;
    struct job *job = pop_job(&run->to_destroy);
    task_leave_lock(run, STAGE_CLOSE);
    job_destroy(job);
    task_retake_lock(run, STAGE_CLOSE);
}
