// A track's pieces are read and encoded in any order. This puts them back in order for the hash
// and for the output.
#include "engine/run.h"

uint64_t feed_unclaimed_bytes(const struct feed *feed) {
    if (feed->end == FLACUDA_UNKNOWN_LENGTH || feed->claimed >= feed->end)
        return 0;
    return (feed->end - feed->claimed) * SAMPLE_BYTES(feed->stream->track->plan.format);
}

void feed_start(struct run *run, struct feed *feed, uint64_t end) {
    STAILQ_INIT(&feed->unhashed);
    STAILQ_INIT(&feed->unwritten);
    feed->claimed = feed->stream->header.samples;
    feed->end = end;
    run->open_feeds++;
    run->unread_feeds++;
    run->unclaimed_bytes += feed_unclaimed_bytes(feed);
    run->open_header_bytes += feed->stream->header_bytes;
    if (end == FLACUDA_UNKNOWN_LENGTH)
        run->has_unknown_length = true;
    else
        run_add_work(run, feed->stream->track, end - feed->claimed, end - feed->claimed);
    feed_advance(run, feed);
}

bool feed_is_doomed(const struct run *run, const struct feed *feed) {
    return feed->failed || run->failed;
}

void feed_fail(struct run *run, struct feed *feed, const struct failure *failure) {
    lock_take(&run->context->lock);
    if (!feed->failed)
        feed->failure = *failure;
    feed->failed = true;
    lock_release(&run->context->lock);
}

static void offer_to_read(struct run *run, struct feed *feed) {
    if (!feed->is_exhausted && (feed->claimed >= feed->end || feed_is_doomed(run, feed))) {
        feed->is_exhausted = true;
        run->unread_feeds--;
        run->unclaimed_bytes -= feed_unclaimed_bytes(feed);
    }
    const bool readable =
        !feed->is_exhausted && !feed->is_reading && feed->unhashed_count < HASH_READ_AHEAD;
    if (readable && !feed->is_readable)
        TAILQ_INSERT_TAIL(&run->readable, feed, read_link);
    if (!readable && feed->is_readable)
        TAILQ_REMOVE(&run->readable, feed, read_link);
    feed->is_readable = readable;
}

static void offer_to_hash(struct run *run, struct feed *feed) {
    const struct piece *next = STAILQ_FIRST(&feed->unhashed);
    if (feed->is_hashing || !next || !next->is_read)
        return;
    feed->is_hashing = true;
    STAILQ_INSERT_TAIL(&run->hashable, feed, link);
    run->hashable_count++;
}

// A piece learns its offset once all before it are encoded.
static void offer_to_write(struct run *run, struct feed *feed) {
    struct piece *piece;
    while ((piece = STAILQ_FIRST(&feed->unwritten)) && piece->is_encoded &&
           (feed->writes_under_way == 0 || feed->stream->track->parallel_writes)) {
        const struct segment *segment = piece->segment;
        if (segment && !feed_is_doomed(run, feed))
            piece->output_offset =
                stream_add_segment(feed->stream, &piece->slot->job, segment, piece->checksum);
        feed->writes_under_way++;
        STAILQ_REMOVE_HEAD(&feed->unwritten, write_link);
        STAILQ_INSERT_TAIL(&run->writable, piece, write_link);
    }
}

void feed_advance(struct run *run, struct feed *feed) {
    offer_to_read(run, feed);
    offer_to_hash(run, feed);
    offer_to_write(run, feed);
    const bool borrowed = feed->stream != &feed->own_stream;
    if (feed->is_exhausted && feed->holds == 0 && !borrowed)
        STAILQ_INSERT_TAIL(&run->closable, feed, link);
}

void piece_release(struct run *run, struct piece *piece) {
    struct slot *slot = piece->slot;
    piece->feed->holds--;
    feed_advance(run, piece->feed);
    if (--slot->holds == 0)
        slot_pool_return(&run->context->slots, slot, run_pool_budget(run));
}
