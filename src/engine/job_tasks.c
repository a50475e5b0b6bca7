// The tasks that give a job to a back end, to decode or to encode, and then to libFLAC.
#include <zlib.h>

#include "engine/run.h"
#include "gpu/decode_job.h"

static uint64_t job_pcm_bytes(const struct job *job) {
    uint64_t samples = 0;
    for (unsigned i = 0; i < job->segment_count; i++)
        samples += job->segments[i].samples;
    return samples * SAMPLE_BYTES(job->format);
}

static bool has_work(const struct run *run, const struct job *job) {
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
    (job->is_decoding ? job_decoded : job_complete)(run, job);
}

// `work_done` is the total of the back end that decoded the job.
static void finish_decoding(struct run *run, struct job *job, uint64_t *work_done) {
    job->work_done = work_done;
    job_decoded(run, job);
}

static bool decode_on_cpu(struct worker *worker, struct job *job, struct failure *failure) {
    if (!worker->toolkit.decoder)
        worker->toolkit.decoder = cpu_decoder_create(worker->context->isa);
    return worker->toolkit.decoder ? cpu_decode(worker->toolkit.decoder, &job->decode, failure)
                                   : fail_out_of_memory(failure);
}

void task_decode(struct run *run, struct worker *worker) {
    struct job *job = pop_job(&run->to_decode);
    if (run->failed) {
        job_decoded(run, job);
        return;
    }
    struct failure failure;
    toolkit_pick_up(worker);
    task_leave_lock(run, STAGE_DECODE);
    const bool ok = decode_on_cpu(worker, job, &failure);
    task_retake_lock(run, STAGE_DECODE);
    toolkit_put_down(worker);
    if (ok)
        finish_decoding(run, job, &run->context->cpu_pcm_bytes);
    else
        abandon(run, job, &failure);
}

static bool encode_on_cpu(struct worker *worker, struct job *job, struct failure *failure) {
    if (!worker->toolkit.encoder)
        worker->toolkit.encoder = cpu_encoder_create(worker->context->isa);
    return worker->toolkit.encoder ? cpu_encode(worker->toolkit.encoder, &job->encode, failure)
                                   : fail_out_of_memory(failure);
}

void task_encode(struct run *run, struct worker *worker) {
    struct job *job = pop_job(&run->to_encode);
    if (!has_work(run, job)) {
        job_complete(run, job);
        return;
    }
    struct failure failure;
    toolkit_pick_up(worker);
    task_leave_lock(run, STAGE_ENCODE);
    const bool ok = encode_on_cpu(worker, job, &failure);
    task_retake_lock(run, STAGE_ENCODE);
    toolkit_put_down(worker);
    if (ok)
        finish_encoding(run, job, &run->context->cpu_pcm_bytes);
    else
        abandon(run, job, &failure);
}

static struct queue *cpu_queue(struct run *run, const struct job *job) {
    return job->is_decoding ? &run->to_decode : &run->to_encode;
}

// Under `auto`, the CPU does the job again, and all that follow it.
static void handle_gpu_failure(struct run *run, struct job *job, const struct failure *failure) {
    if (run->context->options.backend != FLACUDA_BACKEND_AUTO) {
        abandon(run, job, failure);
        return;
    }
    accelerator_give_up(&run->context->accelerator, failure);
    job->for_gpu = false;
    queue_push(job_is_on_device(job) ? &run->to_reread : cpu_queue(run, job), &job->link);
}

void task_submit(struct run *run, struct worker *worker) {
    struct accelerator *accelerator = &worker->context->accelerator;
    struct job *job = pop_job(&run->to_submit);
    if (!has_work(run, job) || !(run_uses_gpu(run) || job_is_on_device(job))) {
        queue_push(cpu_queue(run, job), &job->link);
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
                    (job->is_decoding ? gpu_decode_submit(*executor, &job->decode, &failure)
                                      : gpu_encode_submit(*executor, &job->encode, &failure));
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
    struct gpu_executor *executor = accelerator->executors[job->executor];
    const bool ok = job->is_decoding ? gpu_decode_wait(executor, &job->decode, &failure)
                                     : gpu_encode_wait(executor, &job->encode, &failure);
    for (unsigned i = 0; ok && job->is_decoding && i < job->segment_count; i++)
        job->segments[i].is_exported = job->states[i].owner->stream->device_array != NULL;
    task_retake_lock(run, STAGE_COLLECT);
    accelerator_return_executor(accelerator, job->executor);
    if (!ok)
        handle_gpu_failure(run, job, &failure);
    else if (job->is_decoding)
        finish_decoding(run, job, &run->context->gpu_pcm_bytes);
    else if (job->encode.has_misfit)
        queue_push(&run->to_reread, &job->link);
    else
        finish_encoding(run, job, &run->context->gpu_pcm_bytes);
}

static bool verify(struct worker *worker, const struct stream *stream, struct segment *segment,
                   struct failure *failure) {
    if (!worker->toolkit.verifier)
        worker->toolkit.verifier = verifier_create();
    if (!worker->toolkit.verifier)
        return fail_out_of_memory(failure);
    // Taken first, so that no change to the bytes can fall between the two checks.
    if (stream->checksum)
        segment->checksum = (uint32_t)crc32_z(0, segment->flac, segment->flac_bytes);
    const struct streaminfo info = plan_streaminfo(&stream->plan);
    if (verify_segment(worker->toolkit.verifier, &info, segment, failure))
        return true;
    // libFLAC promises nothing of a decoder that has failed.
    verifier_destroy(worker->toolkit.verifier);
    worker->toolkit.verifier = NULL;
    return false;
}

void task_verify(struct run *run, struct worker *worker) {
    struct job *job = pop_job(&run->to_verify);
    toolkit_pick_up(worker);
    task_leave_lock(run, STAGE_VERIFY);
    for (unsigned i = 0; i < job->segment_count; i++) {
        struct open_stream *open = job->states[i].owner;
        struct failure failure;
        if (job->segments[i].samples && open->stream->verify && !stream_is_doomed(run, open) &&
            !verify(worker, open->stream, &job->segments[i], &failure))
            stream_fail(run, open, &failure);
    }
    task_retake_lock(run, STAGE_VERIFY);
    toolkit_put_down(worker);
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
