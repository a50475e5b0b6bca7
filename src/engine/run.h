// A run takes a list of tracks through the stages:
//
//   open -> read -+-> hash ----------------------------------------+-> close
//                 +-> encode, or submit and collect -> verify -> write
//
// Each stage has a queue, and every thread serves them all, most urgent first (schedule.c). Only a
// track's hash and its writes must go in order, and no thread ever waits for those: whichever one
// finishes a piece finds the next in the queue. With one long track, one thread thus does nothing
// but hash; with many, each thread tends to take a job through every stage while its cache is warm.
//
// Everything here is called with the context's lock held, unless it says otherwise.
#pragma once

#include "engine/context.h"
#include "engine/descriptors.h"
#include "engine/stream.h"

STAILQ_HEAD(piece_queue, piece);

// An open track's progress through the run.
struct feed {
    struct stream *stream;
    struct stream own_stream;
    uint64_t claimed; // samples that have been given to jobs
    uint64_t end;     // or FLACUDA_UNKNOWN_LENGTH

    struct piece_queue unhashed, unwritten; // in stream order
    unsigned unhashed_count, writes_under_way;
    unsigned holds; // hashes and writes of its pieces that are still to come

    bool is_readable;  // it is in the run's queue of that name
    bool is_reading;   // a read that must finish before the next can start is under way
    bool is_hashing;   // it is queued for the hash, or being hashed
    bool is_exhausted; // no more pieces will come

    atomic_bool failed;
    struct failure failure;

    TAILQ_ENTRY(feed) read_link;
    STAILQ_ENTRY(feed) link; // to hash, or to close
};

STAILQ_HEAD(feed_queue, feed);

struct run {
    flacuda_context *context;
    struct track_list *list;
    struct descriptor_budget descriptors;
    size_t next_index;    // the next track to open
    size_t tracks_opened; // those whose `open` has returned
    unsigned open_feeds;
    unsigned unread_feeds;    // those not exhausted
    uint64_t unclaimed_bytes; // of those
    size_t open_header_bytes;

    TAILQ_HEAD(, feed) readable; // taken in turn
    struct feed_queue hashable, closable;
    unsigned hashable_count;
    struct slot_queue to_encode, to_submit, to_collect, to_verify;
    struct piece_queue writable;

    unsigned threads_in[STAGE_COUNT], threads_busy;
    double accounted_until;

    struct workload work; // of the tracks opened, as far as their lengths are known
    bool has_unknown_length;
    uint64_t pcm_bytes_done;

    atomic_bool failed;
    struct failure failure;
};

// ---- run.c: a run's start and end ----

// Encodes a caller's own stream from where it stands to `end`, and leaves it open. Call it during
// the context's turn, without the lock.
bool run_stretch(flacuda_context *context, struct stream *stream, uint64_t end,
                 struct failure *failure);

// Cuts the run short. Work in the queues drains without being done.
void run_fail(struct run *run, const struct failure *failure);

bool run_uses_gpu(const struct run *run);
size_t run_pool_budget(const struct run *run);

// ---- forecast.c ----

// Counts samples that have come into sight, and starts the GPU if they make it worth while.
void run_add_work(struct run *run, const struct track *track, uint64_t samples, uint64_t length);
// The work of the whole list, were the tracks still to open like those seen.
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

// ---- feed.c: keeping each track in order ----

void feed_start(struct run *run, struct feed *feed, uint64_t end);
// 0 where the length is unknown.
uint64_t feed_unclaimed_bytes(const struct feed *feed);
// Puts the feed and its pieces in whichever queues they have become ready for.
void feed_advance(struct run *run, struct feed *feed);
// Ends a piece's hash or its write.
void piece_release(struct run *run, struct piece *piece);

// These two are called without the lock.
void feed_fail(struct run *run, struct feed *feed, const struct failure *failure);
bool feed_is_doomed(const struct run *run, const struct feed *feed);

// ---- builder.c ----

// Fills a slot with pieces of the readable feeds.
void build_job(struct run *run, struct slot *slot);

// ---- track_tasks.c and job_tasks.c: each takes its work from its queue ----

void task_open(struct run *run, struct worker *worker);
void task_read(struct run *run, struct worker *worker);
void task_hash(struct run *run, struct worker *worker);
void task_write(struct run *run, struct worker *worker);
void task_close(struct run *run, struct worker *worker);

void task_encode(struct run *run, struct worker *worker);
void task_submit(struct run *run, struct worker *worker);
void task_collect(struct run *run, struct worker *worker);
void task_verify(struct run *run, struct worker *worker);
