// A run takes a list of streams through the stages:
//
//   open -> read -> [decode -> accept] -+-> taps ----------------------+-> close
//                                       +-> [encode -> verify] -> write
//
// A FLAC file is read by guessing its frames, which are decoded and then accepted. On the GPU,
// decoding and encoding are each two tasks: submit and collect.
//
// Each stage has a queue, and every thread serves them all, most urgent first (schedule.c). Only a
// stream's accepts, taps and writes must go in order, and no thread ever waits for those: whichever
// one finishes a segment finds the next in the queue. With one long stream, one thread thus does
// nothing but hash; with many, each thread tends to take a job through every stage while its cache
// is warm.
//
// Everything here is called with the context's lock held, unless it says otherwise.
#pragma once

#include "engine/context.h"
#include "engine/descriptors.h"

// A stream's progress through the run.
struct open_stream {
    struct stream *stream;
    uint64_t claimed; // samples that have been given to jobs
    uint64_t end;     // or FLACUDA_UNKNOWN_LENGTH
    bool stays_open;  // after `end`, for engine_run_part
    bool is_tapped;   // a tap wants its PCM

    struct queue unaccepted, untapped, unwritten; // segments, in stream order
    unsigned writes_under_way;
    unsigned holds; // its segments' taps and writes that are still to come

    bool is_readable;    // it is in the run's queue of that name
    bool is_reading;     // a read that must finish before the next can start is under way
    bool is_accepting;   // it is queued to have a segment accepted, or that is under way
    bool accepts_slowly; // libFLAC or its own reader has to decode too
    bool is_tapping;     // it is queued for its taps, or they are at work
    bool is_exhausted;   // no more segments will come

    struct tap *lone_tap; // the one that it is in `tappable_alone` for

    atomic_bool failed;
    struct failure failure;

    struct link read_link, accept_link;
    struct link link; // to tap, or to close
};

struct run {
    flacuda_context *context;
    struct stream_list *list;
    struct descriptor_budget descriptors;
    size_t next_index;     // the next stream to open
    size_t streams_opened; // those whose `open` has returned
    unsigned open_streams;
    unsigned unread_streams;  // those not exhausted
    uint64_t unclaimed_bytes; // of those
    size_t held_bytes;        // by the open streams

    // Streams. The readable ones are taken in turn.
    struct queue readable, acceptable, tappable, tappable_alone, closable, awaiting_gpu_taps;
    // Jobs.
    struct queue to_reread, to_decode, to_encode, to_submit, to_collect, to_verify, to_destroy;
    // Segments.
    struct queue writable;

    unsigned threads_in[STAGE_COUNT], threads_busy;
    double accounted_until;

    struct workload work; // of the streams opened, as far as their lengths are known
    bool has_unknown_length;
    uint64_t pcm_bytes_done;

    atomic_bool failed;
    struct failure failure;
};

static inline struct job *pop_job(struct queue *queue) {
    return OWNER_OF(queue_pop(queue), struct job, link);
}

static inline struct open_stream *pop_stream(struct queue *queue) {
    return OWNER_OF(queue_pop(queue), struct open_stream, link);
}

// ---- run.c: a run's start and end ----

// Cuts the run short. Work in the queues drains without being done.
void run_fail(struct run *run, const struct failure *failure);

bool run_uses_gpu(const struct run *run);
size_t run_pool_budget(const struct run *run);

// ---- forecast.c ----

// Counts samples that have come into sight, and asks for the GPU if they make it worth while.
void run_add_work(struct run *run, const struct open_stream *open, uint64_t samples,
                  uint64_t length);
// The work of the whole list, were the streams still to open like those seen.
struct workload run_expected_work(const struct run *run);

// ---- schedule.c: the workers' side ----

// A worker's thread, which starts without the lock.
void *worker_main(void *worker);

bool schedule_has_task(const struct run *run);
// Finds a thread for a task that is waiting.
void schedule_wake_worker(flacuda_context *context);

// A task brackets its real work with these, which release and retake the lock.
void task_leave_lock(struct run *run, enum stage stage);
void task_retake_lock(struct run *run, enum stage stage);

// ---- toolkit.c ----

// Call these under the lock, around the use of a worker's toolkit. One that has no tools takes an
// idle worker's.
void toolkit_pick_up(struct worker *worker);
void toolkit_put_down(struct worker *worker);

// ---- open_stream.c: keeping each stream in order ----

void stream_start(struct run *run, struct open_stream *open, uint64_t start, uint64_t end);
// 0 where the length is unknown.
uint64_t stream_unclaimed_bytes(const struct open_stream *open);
// Puts the stream and its segments in whichever queues they have become ready for.
void stream_advance(struct run *run, struct open_stream *open);
// Offers a job's segments to be accepted, whatever has become of their frames.
void job_decoded(struct run *run, struct job *job);
// Hands a job's segments to their writers.
void job_complete(struct run *run, struct job *job);
// Ends a segment's taps or its write.
void segment_release(struct run *run, struct segment_state *state);

// Takes the lock itself.
void stream_fail(struct run *run, struct open_stream *open, const struct failure *failure);
// Reads only atomics, so it may be called with or without the lock.
bool stream_is_doomed(const struct run *run, const struct open_stream *open);

// ---- job_builder.c ----

// Fills a job with segments of the readable streams.
void build_job(struct run *run, struct job *job);

// ---- read_task.c and frame_tasks.c: filling a job ----

// Reads a segment from its sample `first` on, without the lock. Returns how many it has in all.
uint32_t read_segment(struct run *run, const struct segment_state *state, size_t first);
// Gives a segment that length, and offers it to its taps.
void finish_read(struct run *run, struct segment_state *state, uint32_t samples);
// Sends a job whose segments are all read on in its direction.
void send_on(struct run *run, struct job *job);
// Guesses the frames of a job's segments, and queues it to be decoded.
void guess_job(struct run *run, struct job *job);

// ---- The tasks, each of which takes its work from its queue ----

void task_open(struct run *run, struct worker *worker);
void task_tap(struct run *run, struct worker *worker);
void task_tap_alone(struct run *run, struct worker *worker);
void task_write(struct run *run, struct worker *worker);
void task_close(struct run *run, struct worker *worker);
void task_close_after_gpu_taps(struct run *run, struct worker *worker);

void task_read(struct run *run, struct worker *worker);
void task_reread(struct run *run, struct worker *worker);

void task_accept(struct run *run, struct worker *worker);

void task_decode(struct run *run, struct worker *worker);
void task_encode(struct run *run, struct worker *worker);
void task_submit(struct run *run, struct worker *worker);
void task_collect(struct run *run, struct worker *worker);
void task_verify(struct run *run, struct worker *worker);
void task_destroy_job(struct run *run, struct worker *worker);
