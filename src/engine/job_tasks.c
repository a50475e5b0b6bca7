// The tasks that turn a job's PCM into checked frames: on the CPU or the GPU, then through libFLAC.
#include <zlib.h>

#include "engine/run.h"
#include "engine/verify.h"

static struct slot *take_slot(struct slot_queue *queue) {
    struct slot *slot = STAILQ_FIRST(queue);
    STAILQ_REMOVE_HEAD(queue, link);
    return slot;
}

static bool is_worth_encoding(const struct run *run, const struct slot *slot) {
    return slot->job.segment_count > 0 && !run->failed;
}

static void pass_to_writers(struct run *run, struct slot *slot) {
    for (unsigned i = 0; i < slot->piece_count; i++) {
        slot->pieces[i].is_encoded = true;
        feed_advance(run, slot->pieces[i].feed);
    }
}

static void finish_encoding(struct run *run, struct slot *slot, uint64_t *pcm_bytes) {
    bool verify = false;
    for (uint32_t i = 0; i < slot->job.segment_count; i++) {
        *pcm_bytes += slot->segments[i].samples * SAMPLE_BYTES(slot->job.plan.format);
        verify |= slot->tracks[i]->verify;
    }
    if (verify)
        STAILQ_INSERT_TAIL(&run->to_verify, slot, link);
    else
        pass_to_writers(run, slot);
}

static void abandon(struct run *run, struct slot *slot, const struct failure *failure) {
    run_fail(run, failure);
    pass_to_writers(run, slot);
}

static bool encode_on_cpu(struct worker *worker, struct job *job, struct failure *failure) {
    if (!worker->encoder)
        worker->encoder = cpu_encoder_create(worker->context->isa);
    return worker->encoder ? cpu_encode(worker->encoder, job, failure)
                           : fail_out_of_memory(failure);
}

void task_encode(struct run *run, struct worker *worker) {
    struct slot *slot = take_slot(&run->to_encode);
    if (!is_worth_encoding(run, slot)) {
        pass_to_writers(run, slot);
        return;
    }
    struct failure failure;
    task_leave_lock(run, STAGE_ENCODE);
    const bool ok = encode_on_cpu(worker, &slot->job, &failure);
    task_retake_lock(run, STAGE_ENCODE);
    if (ok)
        finish_encoding(run, slot, &run->context->cpu_pcm_bytes);
    else
        abandon(run, slot, &failure);
}

// Under `auto`, the CPU does the job again, and all that follow it.
static void handle_gpu_failure(struct run *run, struct slot *slot, const struct failure *failure) {
    const bool is_auto = run->context->options.backend == FLACUDA_BACKEND_AUTO;
    if (is_auto)
        accelerator_give_up(&run->context->accelerator, failure);
    if (is_auto && !run->list->load)
        STAILQ_INSERT_TAIL(&run->to_encode, slot, link);
    else
        abandon(run, slot, failure);
}

static bool submit(struct run *run, struct slot *slot, struct gpu_lane *lane,
                   struct failure *failure) {
    struct track_list *list = run->list;
    return slot_pin(slot, run->context->accelerator.gpu, failure) &&
           (!list->load || list->load(list, slot->lane, lane, &slot->job, slot->tracks, failure)) &&
           gpu_lane_submit(lane, &slot->job, failure);
}

void task_submit(struct run *run, struct worker *worker) {
    struct accelerator *accelerator = &worker->context->accelerator;
    struct slot *slot = take_slot(&run->to_submit);
    if (!is_worth_encoding(run, slot) || !run_uses_gpu(run)) {
        STAILQ_INSERT_TAIL(&run->to_encode, slot, link);
        return;
    }
    slot->lane = accelerator_take_lane(accelerator);
    struct gpu_lane **lane = &accelerator->lanes[slot->lane];

    struct failure failure;
    task_leave_lock(run, STAGE_SUBMIT);
    if (!*lane)
        *lane = gpu_lane_create(accelerator->gpu, GPU_JOB_BYTES,
                                worker->context->options.time_stages, &failure);
    const bool ok = *lane && submit(run, slot, *lane, &failure);
    task_retake_lock(run, STAGE_SUBMIT);

    if (ok) {
        STAILQ_INSERT_TAIL(&run->to_collect, slot, link);
    } else if (!*lane && accelerator->lane_count > 1) {
        // The device has no room for this lane, so the job waits for one of the others.
        accelerator->lane_count--;
        STAILQ_INSERT_HEAD(&run->to_submit, slot, link);
    } else {
        accelerator_return_lane(accelerator, slot->lane);
        handle_gpu_failure(run, slot, &failure);
    }
}

void task_collect(struct run *run, struct worker *worker) {
    struct accelerator *accelerator = &worker->context->accelerator;
    struct slot *slot = take_slot(&run->to_collect);
    struct failure failure;
    task_leave_lock(run, STAGE_COLLECT);
    const bool ok = gpu_lane_wait(accelerator->lanes[slot->lane], &failure);
    task_retake_lock(run, STAGE_COLLECT);
    accelerator_return_lane(accelerator, slot->lane);
    if (ok)
        finish_encoding(run, slot, &run->context->gpu_pcm_bytes);
    else
        handle_gpu_failure(run, slot, &failure);
}

static bool verify_piece(struct worker *worker, struct piece *piece, struct failure *failure) {
    if (!worker->verifier)
        worker->verifier = verifier_create();
    if (!worker->verifier)
        return fail_out_of_memory(failure);
    const struct job *job = &piece->slot->job;
    const struct segment *segment = piece->segment;
    // Taken first, so that no change to the bytes can fall between the two checks.
    if (piece->feed->stream->track->checksum)
        piece->checksum =
            (uint32_t)crc32_z(0, job->output + segment->output_offset, segment->output_bytes);
    if (verify_segment(worker->verifier, job, segment, failure))
        return true;
    // libFLAC promises nothing of a decoder that has failed.
    verifier_destroy(worker->verifier);
    worker->verifier = NULL;
    return false;
}

void task_verify(struct run *run, struct worker *worker) {
    struct slot *slot = take_slot(&run->to_verify);
    task_leave_lock(run, STAGE_VERIFY);
    for (unsigned i = 0; i < slot->piece_count; i++) {
        struct piece *piece = &slot->pieces[i];
        struct feed *feed = piece->feed;
        struct failure failure;
        if (piece->segment && feed->stream->track->verify && !feed_is_doomed(run, feed) &&
            !verify_piece(worker, piece, &failure))
            feed_fail(run, feed, &failure);
    }
    task_retake_lock(run, STAGE_VERIFY);
    pass_to_writers(run, slot);
}
