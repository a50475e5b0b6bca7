// The tasks that move a track's data: open, read, hash, write and close.
#include <stdlib.h>

#include "base/portable.h"
#include "engine/run.h"

// Closes the track if it fails.
static struct feed *create_feed(struct track *track) {
    struct failure failure;
    struct feed *feed = calloc(1, sizeof *feed);
    if (!feed) {
        fail_out_of_memory(&failure);
    } else if (stream_init(&feed->own_stream, track, &failure)) {
        feed->stream = &feed->own_stream;
        if (track->seekable || stream_write_early_header(feed->stream, &failure))
            return feed;
        stream_free(feed->stream);
    }
    free(feed);
    track->close(track, NULL, &failure);
    return NULL;
}

void task_open(struct run *run, struct worker *worker) {
    (void)worker;
    const size_t index = run->next_index++;
    task_leave_lock(run, STAGE_OPEN);
    struct track *track = run->list->open(run->list, index);
    struct feed *feed = track ? create_feed(track) : NULL;
    task_retake_lock(run, STAGE_OPEN);
    run->tracks_opened++;
    if (feed)
        feed_start(run, feed, track->samples);
}

// Returns how many samples there were.
static uint32_t read_piece(struct run *run, const struct piece *piece) {
    struct feed *feed = piece->feed;
    struct track *track = feed->stream->track;
    if (feed_is_doomed(run, feed))
        return 0;
    if (run->list->load)
        return piece->samples;
    struct failure failure;
    size_t got = 0;
    if (track->read(track, piece->position, piece->samples, piece->slot->memory + piece->pcm_offset,
                    &got, &failure) &&
        stream_check_length(&track->plan, piece->position + got, &failure)) {
        if (got == piece->samples || track->samples == FLACUDA_UNKNOWN_LENGTH)
            return (uint32_t)got;
        fail(&failure, FLACUDA_ERROR_INPUT, "the audio ends before its stated length");
    }
    feed_fail(run, feed, &failure);
    return 0;
}

static void finish_read(struct run *run, struct piece *piece) {
    struct feed *feed = piece->feed;
    if (feed->end == FLACUDA_UNKNOWN_LENGTH) {
        const uint64_t reached = piece->position + piece->samples;
        if (reached < feed->claimed)
            feed->end = reached;
        run_add_work(run, feed->stream->track, piece->samples, reached);
    }
    piece->is_read = true;
    feed->is_reading = false;
    feed_advance(run, feed);
}

void task_read(struct run *run, struct worker *worker) {
    (void)worker;
    struct failure failure;
    struct slot_pool *pool = &run->context->slots;
    struct slot *slot = slot_pool_take(pool);
    if (!slot) {
        fail_out_of_memory(&failure);
        run_fail(run, &failure);
        return;
    }
    build_job(run, slot);

    task_leave_lock(run, STAGE_READ);
    const bool has_memory = slot_lay_out(slot, run->list->load != NULL, &failure);
    for (unsigned i = 0; i < slot->piece_count; i++)
        slot->pieces[i].samples = has_memory ? read_piece(run, &slot->pieces[i]) : 0;
    slot_list_segments(slot);
    task_retake_lock(run, STAGE_READ);

    slot_pool_recount(pool, slot);
    if (!has_memory)
        run_fail(run, &failure);
    for (unsigned i = 0; i < slot->piece_count; i++)
        finish_read(run, &slot->pieces[i]);
    STAILQ_INSERT_TAIL(slot->for_gpu ? &run->to_submit : &run->to_encode, slot, link);
}

void task_hash(struct run *run, struct worker *worker) {
    const enum isa isa = worker->context->isa;
    struct piece *pieces[MD5_MAX_LANES];
    struct md5_input inputs[MD5_MAX_LANES];
    const unsigned count = LESSER(run->hashable_count, md5_lane_count(isa));
    unsigned lanes = 0;
    run->hashable_count -= count;
    for (unsigned i = 0; i < count; i++) {
        struct feed *feed = STAILQ_FIRST(&run->hashable);
        STAILQ_REMOVE_HEAD(&run->hashable, link);
        const struct piece *piece = pieces[i] = STAILQ_FIRST(&feed->unhashed);
        const struct slot *slot = piece->slot;
        if (!feed_is_doomed(run, feed))
            inputs[lanes++] = (struct md5_input){
                .state = &feed->stream->md5,
                .data = slot->memory + piece->pcm_offset,
                .bytes = piece->samples * SAMPLE_BYTES(slot->job.plan.format),
            };
    }

    task_leave_lock(run, STAGE_HASH);
    md5_update_many(isa, inputs, lanes);
    task_retake_lock(run, STAGE_HASH);

    for (unsigned i = 0; i < count; i++) {
        struct feed *feed = pieces[i]->feed;
        STAILQ_REMOVE_HEAD(&feed->unhashed, hash_link);
        feed->unhashed_count--;
        feed->is_hashing = false;
        piece_release(run, pieces[i]);
    }
}

static size_t output_bytes(const struct piece *piece) {
    return piece->segment ? piece->segment->output_bytes : 0;
}

static void write_piece(struct run *run, const struct piece *piece) {
    struct track *track = piece->feed->stream->track;
    struct failure failure;
    if (piece->segment && !feed_is_doomed(run, piece->feed) &&
        !track->write(track, piece->output_offset,
                      piece->slot->job.output + piece->segment->output_offset, output_bytes(piece),
                      &failure))
        feed_fail(run, piece->feed, &failure);
}

void task_write(struct run *run, struct worker *worker) {
    (void)worker;
    struct piece *pieces[MAX_JOB_SEGMENTS];
    unsigned count = 0;
    for (size_t bytes = 0;
         bytes < WRITE_TASK_BYTES && count < COUNT_OF(pieces) && !STAILQ_EMPTY(&run->writable);) {
        pieces[count] = STAILQ_FIRST(&run->writable);
        STAILQ_REMOVE_HEAD(&run->writable, write_link);
        bytes += output_bytes(pieces[count++]);
    }

    task_leave_lock(run, STAGE_WRITE);
    for (unsigned i = 0; i < count; i++)
        write_piece(run, pieces[i]);
    task_retake_lock(run, STAGE_WRITE);

    for (unsigned i = 0; i < count; i++) {
        run->pcm_bytes_done += pieces[i]->samples * SAMPLE_BYTES(pieces[i]->slot->job.plan.format);
        pieces[i]->feed->writes_under_way--;
        piece_release(run, pieces[i]);
    }
}

static void close_feed(const struct run *run, struct feed *feed) {
    struct track *track = feed->stream->track;
    struct track_summary summary;
    const bool complete =
        !feed_is_doomed(run, feed) && stream_finish(feed->stream, &summary, &feed->failure);
    stream_free(feed->stream);
    if (complete)
        track->close(track, &summary, NULL);
    else
        track->close(track, NULL,
                     feed->failure.status != FLACUDA_OK ? &feed->failure : &run->failure);
    free(feed);
}

void task_close(struct run *run, struct worker *worker) {
    (void)worker;
    struct feed *feed = STAILQ_FIRST(&run->closable);
    STAILQ_REMOVE_HEAD(&run->closable, link);
    const size_t header_bytes = feed->stream->header_bytes;
    task_leave_lock(run, STAGE_CLOSE);
    close_feed(run, feed);
    task_retake_lock(run, STAGE_CLOSE);
    run->open_feeds--;
    run->open_header_bytes -= header_bytes;
}
