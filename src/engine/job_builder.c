// Decides which samples of which streams make up the next job.
#include <string.h>

#include "engine/run.h"

// A CPU job takes about the same time at any level, and a small run still has one for each thread.
static size_t job_bytes(const struct run *run, const struct job *job, bool on_device) {
    const uint32_t cpu_cost = job->encode.plan.cpu_cost;
    if (job->for_gpu && job->is_decoding)
        return GPU_JOB_BYTES;
    if (job->for_gpu)
        return cpu_cost <= QUICK_CPU_COST && !on_device
                   ? QUICK_GPU_JOB_BYTES
                   : gpu_encode_job_bytes(&job->encode.plan, GPU_JOB_BYTES);
    size_t bytes = CPU_JOB_BYTES * 100 / GREATER(cpu_cost, 100);
    if (!run->has_unknown_length) {
        const double share = run_expected_work(run).bytes / run->context->options.threads;
        bytes = (size_t)LESSER((double)bytes, share);
    }
    return GREATER(bytes, MIN_SEGMENT_BYTES);
}

static bool reads_in_order(const struct open_stream *open) {
    return !open->stream->random_access || open->end == FLACUDA_UNKNOWN_LENGTH;
}

// When the last few streams are being read, each gets a share in proportion to what it has left, so
// that they end together. Otherwise the longest would end alone, at the speed of one hash.
static double share_of_the_rest(const struct run *run, const struct open_stream *open) {
    if (run->next_index < run->list->count || run->unread_streams > LAST_STREAMS ||
        run->has_unknown_length)
        return 1;
    return (double)stream_unclaimed_bytes(open) * run->unread_streams /
           (double)run->unclaimed_bytes;
}

// Hashed streams share a job, to fill the MD5 lanes. One that is read in order does not: its reader
// may be slow, and the other streams would wait behind it.
static size_t segment_bytes(const struct run *run, const struct open_stream *open, size_t job) {
    if (!open->is_tapped || (reads_in_order(open) && !open->stream->frames))
        return job;
    const unsigned sharers = LESSER(run->unread_streams, run->context->tap_width);
    const size_t equal = GREATER(job / sharers, MIN_SEGMENT_BYTES);
    const size_t bytes = (size_t)((double)equal * share_of_the_rest(run, open));
    return LESSER(GREATER(bytes, MIN_SEGMENT_BYTES / 4), job);
}

// A frame that two segments share is decoded for each.
static uint32_t span_of(const struct stream *stream) {
    if (stream->direction == TO_FLAC)
        return stream->plan.span;
    return stream->frames ? GREATER(stream->frames->chain.block, 1) : 1;
}

// Whole spans, or all that is left.
static uint32_t segment_samples(const struct open_stream *open, size_t bytes) {
    const struct stream *stream = open->stream;
    const uint32_t span = span_of(stream);
    const size_t spans = bytes / (span * SAMPLE_BYTES(stream->format));
    return (uint32_t)LESSER(GREATER(spans, 1) * span, open->end - open->claimed);
}

static bool can_share_a_job(const struct stream *a, const struct stream *b) {
    return a->direction == b->direction && a->pcm.on_device == b->pcm.on_device &&
           !a->frames == !b->frames && a->layout == b->layout &&
           same_format(a->format, b->format) && memcmp(&a->plan, &b->plan, sizeof a->plan) == 0;
}

static uint32_t verified_block(const struct stream *stream) {
    const bool verifies_input = stream->frames && stream->frames->asks_libflac;
    const uint32_t input = verifies_input ? stream->frames->chain.info.max_block : 0;
    return stream->verify ? GREATER(input, stream->plan.max_block) : input;
}

static void claim(struct run *run, struct job *job, struct open_stream *open, uint32_t samples) {
    const struct stream *stream = open->stream;
    struct segment *segment = &job->segments[job->segment_count];
    struct segment_state *state = &job->states[job->segment_count++];
    *segment = (struct segment){.position = open->claimed, .samples = samples};
    *state =
        (struct segment_state){.segment = segment,
                               .job = job,
                               .owner = open,
                               .decoded_block = stream->frames ? stream->frames->chain.block : 0,
                               .verified_block = verified_block(stream)};
    if (stream->pcm.on_device) {
        segment->pcm = stream->pcm;
        segment->pcm.bytes += open->claimed * clip_sample_step(stream->layout);
        segment->plane_stride = stream->plane_stride;
    }

    run->unclaimed_bytes -= stream_unclaimed_bytes(open);
    open->claimed += samples;
    run->unclaimed_bytes += stream_unclaimed_bytes(open);
    open->is_reading = reads_in_order(open);
    queue_push(&open->unwritten, &state->write_link);
    if (stream->frames)
        queue_push(&open->unaccepted, &state->accept_link);
    if (open->is_tapped)
        queue_push(&open->untapped, &state->tap_link);
    const unsigned holds = open->is_tapped ? 2 : 1;
    open->holds += holds;
    job->holds += holds;
}

void build_job(struct run *run, struct job *job) {
    const struct stream *first =
        OWNER_OF(run->readable.first, struct open_stream, read_link)->stream;
    job->format = first->format;
    job->direction = first->direction;
    job->encode = (struct encode_job){.plan = first->plan, .segments = job->segments};
    if (first->pcm.on_device)
        job->encode.device_layout = *first->layout;
    job->segment_count = 0;
    job->is_decoding = first->frames;
    job->for_gpu = (job->direction == TO_FLAC || job->is_decoding) &&
                   (first->pcm.on_device || run_uses_gpu(run));
    job->full_pcm_bytes = job_bytes(run, job, first->pcm.on_device);

    size_t filled = 0;
    for (struct link *link = run->readable.first; link && job->segment_count < MAX_JOB_SEGMENTS;
         link = link->next) {
        struct open_stream *open = OWNER_OF(link, struct open_stream, read_link);
        if (!can_share_a_job(open->stream, first))
            continue;
        const uint32_t samples =
            segment_samples(open, segment_bytes(run, open, job->full_pcm_bytes));
        filled += samples * SAMPLE_BYTES(job->format);
        if (filled > job->full_pcm_bytes && job->segment_count > 0)
            break;
        claim(run, job, open, samples);
    }
    job->encode.segment_count = job->segment_count;

    // Those that have more to give go to the back of the queue.
    for (unsigned i = 0; i < job->segment_count; i++) {
        struct open_stream *open = job->states[i].owner;
        queue_remove(&run->readable, &open->read_link);
        open->is_readable = false;
        stream_advance(run, open);
    }
}
