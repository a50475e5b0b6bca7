// The task builder: decides which stretches of which tracks make up the next job.
#include <string.h>

#include "base/portable.h"
#include "engine/run.h"

// A CPU job takes about the same time at any level, and a small run still has one for each thread.
static size_t job_bytes(const struct run *run, const struct slot *slot) {
    if (slot->for_gpu) {
        const bool host_bound = slot->job.plan.cpu_cost <= QUICK_CPU_COST && !run->list->load;
        return host_bound ? QUICK_GPU_JOB_BYTES : GPU_JOB_BYTES;
    }
    size_t bytes = CPU_JOB_BYTES * 100 / GREATER(slot->job.plan.cpu_cost, 100);
    if (!run->has_unknown_length) {
        const double share = run_expected_work(run).bytes / run->context->options.threads;
        bytes = (size_t)LESSER((double)bytes, share);
    }
    return GREATER(bytes, MIN_SEGMENT_BYTES);
}

static bool reads_in_order(const struct feed *feed) {
    return !feed->stream->track->random_access || feed->end == FLACUDA_UNKNOWN_LENGTH;
}

// When the last few tracks are being read, each gets a share in proportion to what it has left, so
// that they end together. Otherwise the longest would end alone, at the speed of one hash.
static double share_of_the_rest(const struct run *run, const struct feed *feed) {
    if (run->next_index < run->list->count || run->unread_feeds > LAST_TRACKS ||
        run->has_unknown_length)
        return 1;
    return (double)feed_unclaimed_bytes(feed) * run->unread_feeds / (double)run->unclaimed_bytes;
}

// Hashed tracks share a job, to fill the MD5 lanes. One that is read in order does not: its reader
// may be a slow decoder, and the other tracks would wait behind it.
static size_t piece_bytes(const struct run *run, const struct feed *feed, size_t job) {
    if (!feed->stream->hashed || reads_in_order(feed))
        return job;
    const unsigned sharers = LESSER(run->unread_feeds, md5_lane_count(run->context->isa));
    const size_t equal = GREATER(job / sharers, MIN_SEGMENT_BYTES);
    const size_t bytes = (size_t)((double)equal * share_of_the_rest(run, feed));
    return LESSER(GREATER(bytes, MIN_SEGMENT_BYTES / 4), job);
}

// Whole spans, or all that is left.
static uint32_t piece_samples(const struct feed *feed, size_t bytes) {
    const struct plan *plan = &feed->stream->track->plan;
    const size_t spans = bytes / (plan->span * SAMPLE_BYTES(plan->format));
    return (uint32_t)LESSER(GREATER(spans, 1) * plan->span, feed->end - feed->claimed);
}

static void claim(struct run *run, struct slot *slot, struct feed *feed, uint32_t samples) {
    slot->tracks[slot->piece_count] = feed->stream->track;
    struct piece *piece = &slot->pieces[slot->piece_count++];
    *piece =
        (struct piece){.feed = feed, .slot = slot, .position = feed->claimed, .samples = samples};
    run->unclaimed_bytes -= feed_unclaimed_bytes(feed);
    feed->claimed += samples;
    run->unclaimed_bytes += feed_unclaimed_bytes(feed);
    feed->is_reading = reads_in_order(feed);
    STAILQ_INSERT_TAIL(&feed->unwritten, piece, write_link);
    if (feed->stream->hashed) {
        STAILQ_INSERT_TAIL(&feed->unhashed, piece, hash_link);
        feed->unhashed_count++;
    }
    const unsigned holds = feed->stream->hashed ? 2 : 1;
    feed->holds += holds;
    slot->holds += holds;
}

void build_job(struct run *run, struct slot *slot) {
    struct feed *feed = TAILQ_FIRST(&run->readable);
    slot->job = (struct job){.plan = feed->stream->track->plan};
    slot->piece_count = 0;
    slot->for_gpu = run_uses_gpu(run);

    const struct plan *plan = &slot->job.plan;
    const size_t job = slot->full_pcm_bytes = job_bytes(run, slot);
    size_t filled = 0;
    for (; feed && slot->piece_count < MAX_JOB_SEGMENTS; feed = TAILQ_NEXT(feed, read_link)) {
        if (memcmp(&feed->stream->track->plan, plan, sizeof *plan) != 0)
            continue;
        const uint32_t samples = piece_samples(feed, piece_bytes(run, feed, job));
        filled += samples * SAMPLE_BYTES(plan->format);
        if (filled > job && slot->piece_count > 0)
            break;
        claim(run, slot, feed, samples);
    }

    // Those that have more to give go to the back of the queue.
    for (unsigned i = 0; i < slot->piece_count; i++) {
        feed = slot->pieces[i].feed;
        TAILQ_REMOVE(&run->readable, feed, read_link);
        feed->is_readable = false;
        feed_advance(run, feed);
    }
}
