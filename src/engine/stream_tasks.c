// The tasks that call a stream's own code, but for its source: open, taps, write and close.
#include <stdlib.h>

#include "engine/run.h"

void task_open(struct run *run, struct worker *worker) {
    (void)worker;
    const size_t index = run->next_index++;
    task_leave_lock(run, STAGE_OPEN);
    struct stream *stream = run->list->open(run->list, index);
    struct open_stream *open = stream ? calloc(1, sizeof *open) : NULL;
    if (stream && !open) {
        struct failure failure;
        fail_out_of_memory(&failure);
        stream->close(stream, &failure);
    }
    task_retake_lock(run, STAGE_OPEN);
    run->streams_opened++;
    if (open) {
        open->stream = stream;
        stream_start(run, open, 0, stream->samples);
    }
}

// `next` holds each stream's first tap. Taps of one kind get their PCM in one call. This stops at
// a tap that needs its own thread, and leaves it in `next`.
static void call_taps(struct tap **next, const struct view *pcm, unsigned count) {
    for (unsigned first = 0; first < count; first++) {
        while (next[first] && !next[first]->needs_own_thread) {
            struct tap *taps[MAX_TAPS_AT_ONCE] = {next[first]};
            struct view inputs[MAX_TAPS_AT_ONCE];
            unsigned alike = 0;
            for (unsigned i = first; i < count; i++) {
                if (next[i] && next[i]->take == taps[0]->take) {
                    taps[alike] = next[i];
                    inputs[alike++] = pcm[i];
                    next[i] = next[i]->next;
                }
            }
            taps[0]->take(taps, inputs, alike);
        }
    }
}

static struct segment_state *first_untapped(const struct open_stream *open) {
    return OWNER_OF(open->untapped.first, struct segment_state, tap_link);
}

static struct view pcm_of(const struct segment_state *state) {
    return (struct view){state->segment->pcm.bytes,
                         state->segment->samples * SAMPLE_BYTES(state->job->format)};
}

// Queues the stream for the segment's next tap, if there is one.
static void go_on_to_tap(struct run *run, struct open_stream *open, struct tap *next) {
    open->lone_tap = next;
    if (next) {
        queue_push(&run->tappable_alone, &open->link);
        return;
    }
    struct segment_state *state = first_untapped(open);
    queue_pop(&open->untapped);
    open->is_tapping = false;
    segment_release(run, state);
}

void task_tap(struct run *run, struct worker *worker) {
    struct open_stream *streams[MAX_TAPS_AT_ONCE];
    struct tap *taps[MAX_TAPS_AT_ONCE];
    struct view pcm[MAX_TAPS_AT_ONCE];
    const unsigned count = LESSER(run->tappable.count, worker->context->tap_width);
    for (unsigned i = 0; i < count; i++) {
        const struct open_stream *open = streams[i] = pop_stream(&run->tappable);
        taps[i] = stream_is_doomed(run, open) ? NULL : open->stream->taps;
        pcm[i] = pcm_of(first_untapped(open));
    }

    task_leave_lock(run, STAGE_TAP);
    call_taps(taps, pcm, count);
    task_retake_lock(run, STAGE_TAP);

    for (unsigned i = 0; i < count; i++)
        go_on_to_tap(run, streams[i], taps[i]);
}

void task_tap_alone(struct run *run, struct worker *worker) {
    (void)worker;
    struct open_stream *open = pop_stream(&run->tappable_alone);
    struct tap *tap = open->lone_tap;
    const struct view pcm = pcm_of(first_untapped(open));

    task_leave_lock(run, STAGE_LONE_TAP);
    tap->take(&tap, &pcm, 1);
    task_retake_lock(run, STAGE_LONE_TAP);

    go_on_to_tap(run, open, tap->next);
}

static void write_segment(struct run *run, const struct segment_state *state) {
    struct writer *writer = state->owner->stream->writer;
    struct failure failure;
    if (writer && state->segment->samples && !stream_is_doomed(run, state->owner) &&
        !writer->write(writer, state->segment, state->output_offset, &failure))
        stream_fail(run, state->owner, &failure);
}

void task_write(struct run *run, struct worker *worker) {
    (void)worker;
    struct segment_state *states[MAX_JOB_SEGMENTS];
    unsigned count = 0;
    for (size_t bytes = 0;
         bytes < WRITE_TASK_BYTES && count < COUNT_OF(states) && run->writable.count; count++) {
        const struct segment_state *state = states[count] =
            OWNER_OF(queue_pop(&run->writable), struct segment_state, write_link);
        bytes +=
            state->job->direction == TO_FLAC ? state->segment->flac_bytes : pcm_of(state).count;
    }

    task_leave_lock(run, STAGE_WRITE);
    for (unsigned i = 0; i < count; i++)
        write_segment(run, states[i]);
    task_retake_lock(run, STAGE_WRITE);

    for (unsigned i = 0; i < count; i++) {
        run->pcm_bytes_done += pcm_of(states[i]).count;
        states[i]->owner->writes_under_way--;
        segment_release(run, states[i]);
    }
}

bool stream_finish(struct stream *stream, struct failure *failure) {
    for (struct tap *tap = stream->taps; tap; tap = tap->next)
        if (!tap->finish(tap, failure))
            return false;
    struct writer *writer = stream->writer;
    return !writer || !writer->finish || writer->finish(writer, failure);
}

// Returns the bytes that the stream held.
static size_t close_stream(const struct run *run, struct open_stream *open) {
    struct stream *stream = open->stream;
    const size_t held_bytes = stream->held_bytes;
    stream->samples = open->end;
    if (!stream_is_doomed(run, open) && stream_finish(stream, &open->failure))
        stream->close(stream, NULL);
    else
        stream->close(stream, open->failure.status ? &open->failure : &run->failure);
    free(open);
    return held_bytes;
}

static void close_streams(struct run *run, struct queue streams, enum stage stage) {
    const unsigned count = streams.count;
    size_t held_bytes = 0;
    task_leave_lock(run, stage);
    while (streams.count)
        held_bytes += close_stream(run, pop_stream(&streams));
    task_retake_lock(run, stage);
    run->open_streams -= count;
    run->held_bytes -= held_bytes;
}

static bool next_closes_quickly(const struct run *run) {
    return run->closable.count &&
           OWNER_OF(run->closable.first, struct open_stream, link)->stream->closes_quickly;
}

// A quick close takes less time than the lock does, so one task serves several.
void task_close(struct run *run, struct worker *worker) {
    (void)worker;
    enum { MAX_QUICK_CLOSES = 16 };
    const unsigned most = next_closes_quickly(run) ? MAX_QUICK_CLOSES : 1;
    struct queue streams = {0};
    do
        queue_push(&streams, queue_pop(&run->closable));
    while (streams.count < most && next_closes_quickly(run));
    close_streams(run, streams, STAGE_CLOSE);
}

// One kernel hashes all of a batch, so one thread waits for it on behalf of all the streams.
void task_close_after_gpu_taps(struct run *run, struct worker *worker) {
    (void)worker;
    const struct queue all = run->awaiting_gpu_taps;
    run->awaiting_gpu_taps = (struct queue){0};
    close_streams(run, all, STAGE_GPU_TAP);
}
