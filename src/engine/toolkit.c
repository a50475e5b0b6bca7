#include "engine/toolkit.h"

#include "engine/run.h"

size_t toolkit_bytes(const struct job *job) {
    const struct plan *plan = &job->encode.plan;
    uint32_t decoded_block = 0, verified_block = 0;
    for (unsigned i = 0; i < job->segment_count; i++) {
        const struct stream *stream = job->states[i].owner->stream;
        const uint32_t block = stream->frames ? chain_longest_block(&stream->frames->chain) : 0;
        decoded_block = GREATER(decoded_block, block);
        if (stream->frames && stream->frames->asks_libflac)
            verified_block = GREATER(verified_block, block);
        if (stream->verify)
            verified_block = GREATER(verified_block, plan->max_block);
    }
    const size_t bytes = verifier_bytes(job->format, verified_block);
    if (job->for_gpu)
        return bytes;
    return bytes + cpu_decoder_bytes(job->format, decoded_block) +
           (job->direction == TO_FLAC ? cpu_encoder_bytes(plan) : 0);
}

void toolkit_free(struct toolkit *toolkit) {
    cpu_decoder_destroy(toolkit->decoder);
    cpu_encoder_destroy(toolkit->encoder);
    verifier_destroy(toolkit->verifier);
}

static bool is_empty(const struct toolkit *toolkit) {
    return !toolkit->decoder && !toolkit->encoder && !toolkit->verifier;
}

void toolkit_pick_up(struct worker *worker) {
    const flacuda_context *context = worker->context;
    worker->uses_toolkit = true;
    for (unsigned i = 0; is_empty(&worker->toolkit) && i < context->options.threads; i++) {
        struct worker *other = &context->workers[i];
        if (!other->uses_toolkit) {
            worker->toolkit = other->toolkit;
            other->toolkit = (struct toolkit){0};
        }
    }
}

void toolkit_put_down(struct worker *worker) {
    worker->uses_toolkit = false;
}
