// A stream's segments are read, decoded and encoded in any order. This puts them back in order for
// its frame reader, its taps and its writer.
#include "engine/run.h"

uint64_t stream_unclaimed_bytes(const struct open_stream *open) {
    if (open->end == FLACUDA_UNKNOWN_LENGTH || open->claimed >= open->end)
        return 0;
    return (open->end - open->claimed) * SAMPLE_BYTES(open->stream->format);
}

void stream_start(struct run *run, struct open_stream *open, uint64_t start, uint64_t end) {
    open->claimed = start;
    open->end = end;
    open->is_tapped = open->stream->taps && open->stream->taps->take;
    open->accepts_slowly = open->stream->frames && open->stream->frames->asks_libflac;
    run->open_streams++;
    run->unread_streams++;
    run->unclaimed_bytes += stream_unclaimed_bytes(open);
    run->held_bytes += open->stream->held_bytes;
    if (end == FLACUDA_UNKNOWN_LENGTH)
        run->has_unknown_length = true;
    else
        run_add_work(run, open, end - start, end - start);
    stream_advance(run, open);
}

bool stream_is_doomed(const struct run *run, const struct open_stream *open) {
    return open->failed || run->failed;
}

void stream_fail(struct run *run, struct open_stream *open, const struct failure *failure) {
    lock_take(&run->context->lock);
    if (!open->failed)
        open->failure = *failure;
    open->failed = true;
    lock_release(&run->context->lock);
}

static void offer_to_read(struct run *run, struct open_stream *open) {
    if (!open->is_exhausted && (open->claimed >= open->end || stream_is_doomed(run, open))) {
        open->is_exhausted = true;
        run->unread_streams--;
        run->unclaimed_bytes -= stream_unclaimed_bytes(open);
    }
    const bool readable = !open->is_exhausted && !open->is_reading &&
                          open->untapped.count < TAP_READ_AHEAD &&
                          (!open->accepts_slowly || open->unaccepted.count < TAP_READ_AHEAD);
    if (readable && !open->is_readable)
        queue_push(&run->readable, &open->read_link);
    if (!readable && open->is_readable)
        queue_remove(&run->readable, &open->read_link);
    open->is_readable = readable;
}

static void offer_to_accept(struct run *run, struct open_stream *open) {
    if (open->is_accepting || !open->unaccepted.count ||
        !OWNER_OF(open->unaccepted.first, struct segment_state, accept_link)->is_decoded)
        return;
    open->is_accepting = true;
    queue_push(&run->acceptable, &open->accept_link);
}

static void offer_to_tap(struct run *run, struct open_stream *open) {
    if (open->is_tapping || !open->untapped.count ||
        !OWNER_OF(open->untapped.first, struct segment_state, tap_link)->is_read)
        return;
    open->is_tapping = true;
    queue_push(&run->tappable, &open->link);
}

// A segment learns its place in the output once all before it are complete.
static void offer_to_write(struct run *run, struct open_stream *open) {
    struct writer *writer = open->stream->writer;
    const bool in_any_order = !writer || writer->in_any_order;
    while (open->unwritten.count && (in_any_order || open->writes_under_way == 0)) {
        struct segment_state *state =
            OWNER_OF(open->unwritten.first, struct segment_state, write_link);
        if (!state->is_complete)
            return;
        if (writer && writer->place && state->segment->samples && !stream_is_doomed(run, open))
            state->output_offset = writer->place(writer, state->segment);
        open->writes_under_way++;
        queue_push(&run->writable, queue_pop(&open->unwritten));
    }
}

void stream_advance(struct run *run, struct open_stream *open) {
    offer_to_read(run, open);
    offer_to_accept(run, open);
    offer_to_tap(run, open);
    offer_to_write(run, open);
    const bool has_gpu_taps = open->stream->taps && !open->is_tapped;
    if (open->is_exhausted && open->holds == 0 && !open->stays_open)
        queue_push(has_gpu_taps ? &run->awaiting_gpu_taps : &run->closable, &open->link);
}

void job_decoded(struct run *run, struct job *job) {
    job->is_decoding = false;
    job->unaccepted = job->segment_count;
    for (unsigned i = 0; i < job->segment_count; i++) {
        job->states[i].is_decoded = true;
        stream_advance(run, job->states[i].owner);
    }
}

void job_complete(struct run *run, struct job *job) {
    for (unsigned i = 0; i < job->segment_count; i++) {
        job->states[i].is_complete = true;
        stream_advance(run, job->states[i].owner);
    }
}

void segment_release(struct run *run, struct segment_state *state) {
    struct job *job = state->job;
    state->owner->holds--;
    stream_advance(run, state->owner);
    if (--job->holds == 0 && !job_pool_return(&run->context->jobs, job, run_pool_budget(run)))
        queue_push(&run->to_destroy, &job->link);
}
