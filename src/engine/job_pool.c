#include "engine/job_pool.h"

#include <stdlib.h>

#include "decode/cpu/decoder.h"
#include "decode/verify.h"
#include "encode/cpu/cpu.h"
#include "os/pages.h"

static_assert(SEGMENT_GAP >= (int)JOB_BUFFER_SLACK, "the last gap is the PCM's slack");

static void release_memory(struct job *job) {
    if (job->pinned_by)
        gpu_unpin(job->pinned_by, job->memory);
    if (job->memory)
        pages_unmap(job->memory, job->capacity);
    job->pinned_by = NULL;
    job->memory = NULL;
    job->capacity = 0;
}

static size_t bytes_to_map(const struct job *job, size_t needed) {
    // Pinning is too slow to repeat each time that a slightly fuller job comes along.
    return job->for_gpu ? GREATER(needed, 2 * job->full_pcm_bytes + job->full_pcm_bytes / 8)
                        : needed;
}

static size_t capacity_for(const struct job *job, size_t needed) {
    return needed <= job->capacity ? job->capacity
                                   : ROUND_UP(bytes_to_map(job, needed), HUGE_PAGE_BYTES);
}

static bool reserve(struct job *job, size_t needed, struct failure *failure) {
    const size_t capacity = capacity_for(job, needed);
    if (capacity == job->capacity)
        return true;
    release_memory(job);
    job->memory = pages_map(capacity, bytes_to_map(job, needed));
    job->capacity = job->memory ? capacity : 0;
    return job->memory || fail_out_of_memory(failure);
}

static size_t pcm_room(const struct job *job, const struct segment *segment) {
    const size_t bytes = segment->samples * SAMPLE_BYTES(job->format);
    return segment->pcm.on_device ? 0 : ROUND_UP(bytes, SEGMENT_ALIGNMENT) + SEGMENT_GAP;
}

struct job_bytes {
    size_t pcm, output, total;
};

// For a segment's frames on their way in. A short one may still need the end of a frame, the whole
// of the next, and a search for the one after.
static size_t coded_room(const struct job *job, const struct segment_state *state) {
    return GREATER(pcm_room(job, state->segment),
                   3 * (state->decoded_block * SAMPLE_BYTES(job->format)));
}

static struct job_bytes needed_bytes(const struct job *job) {
    size_t pcm_bytes = 0, coded_bytes = 0, output_bytes = JOB_BUFFER_SLACK, frames = 0;
    for (unsigned i = 0; i < job->segment_count; i++) {
        const struct segment *segment = &job->segments[i];
        pcm_bytes += pcm_room(job, segment);
        if (job->is_decoding)
            coded_bytes += coded_room(job, &job->states[i]);
        if (job->direction == TO_FLAC) {
            output_bytes += plan_max_bytes(&job->encode.plan, segment->samples);
            frames += plan_max_frames(&job->encode.plan, segment->samples);
        }
    }
    output_bytes = ROUND_UP(GREATER(output_bytes, coded_bytes), SEGMENT_ALIGNMENT);
    return (struct job_bytes){pcm_bytes, output_bytes,
                              pcm_bytes + output_bytes + frames * sizeof(struct frame_entry)};
}

bool job_lay_out(struct job *job, struct failure *failure) {
    const struct segment *end = job->segments + job->segment_count;
    const struct job_bytes needed = needed_bytes(job);
    if (!reserve(job, needed.total, failure))
        return false;

    uint8_t *next = job->memory;
    for (struct segment *segment = job->segments; segment < end; next += pcm_room(job, segment++))
        if (!segment->pcm.on_device)
            segment->pcm.bytes = next;
    job->encode.output = (struct buffer){.bytes = next};
    job->encode.frames = (struct frame_entry *)(next + needed.output);
    // The frames that come in are done with before any go out.
    frame_batch_borrow(&job->batch, next, job->capacity - needed.pcm);
    return true;
}

bool job_pin(struct job *job, struct gpu *gpu, struct failure *failure) {
    if (job->pinned_by)
        return true;
    // The driver would fault the pages in one thread at a time; this way the threads share it.
    // Once there is PCM, another thread may be hashing it, but those pages are in already.
    for (volatile uint8_t *page = job->is_decoding ? job->memory : job->encode.output.bytes;
         page < job->memory + job->capacity; page += PAGE_BYTES)
        *page = *page;
    if (!gpu_pin(gpu, job->memory, job->capacity, failure))
        return false;
    job->pinned_by = gpu;
    return true;
}

void job_destroy(struct job *job) {
    release_memory(job);
    frame_batch_free(&job->batch);
    free(job);
}

void job_pool_init(struct job_pool *pool, unsigned threads) {
    *pool = (struct job_pool){.count_limit = JOBS_PER_THREAD * threads + SPARE_JOBS};
}

void job_pool_free(struct job_pool *pool) {
    while (pool->spare.count)
        job_destroy(job_pool_take(pool));
}

static bool toolkits_fill(const struct job_pool *pool, size_t budget) {
    return pool->toolkit_bytes && pool->bytes + pool->toolkit_bytes >= budget;
}

// Jobs are added below three quarters of the budget and dropped above all of it, so that the pool
// never does both by turns.
bool job_pool_has_room(const struct job_pool *pool, size_t budget) {
    if (toolkits_fill(pool, budget))
        return false;
    return pool->spare.count || (pool->count < pool->count_limit && pool->bytes < budget / 4 * 3);
}

struct job *job_pool_take(struct job_pool *pool) {
    if (pool->spare.count)
        return OWNER_OF(queue_pop(&pool->spare), struct job, link);
    struct job *job = calloc(1, sizeof *job);
    pool->count += job != NULL;
    return job;
}

static size_t toolkit_bytes(const struct job *job) {
    uint32_t decoded_block = 0, verified_block = 0;
    for (unsigned i = 0; i < job->segment_count; i++) {
        decoded_block = GREATER(decoded_block, job->states[i].decoded_block);
        verified_block = GREATER(verified_block, job->states[i].verified_block);
    }
    const size_t verifier = verifier_bytes(job->format, verified_block);
    if (job->for_gpu)
        return verifier;
    return verifier + cpu_decoder_bytes(job->format, decoded_block) +
           (job->direction == TO_FLAC ? cpu_encoder_bytes(&job->encode.plan) : 0);
}

static void count_toolkit(struct job_pool *pool, struct job *job, size_t bytes) {
    pool->toolkit_bytes += bytes - job->toolkit_bytes;
    job->toolkit_bytes = bytes;
}

void job_pool_recount(struct job_pool *pool, struct job *job) {
    const size_t bytes =
        capacity_for(job, needed_bytes(job).total) + frame_batch_capacity(&job->batch);
    pool->bytes += bytes - job->pooled_bytes;
    job->pooled_bytes = bytes;
    count_toolkit(pool, job, toolkit_bytes(job));
}

bool job_pool_return(struct job_pool *pool, struct job *job, size_t budget) {
    const bool spares_crowd_toolkits = pool->spare.count && toolkits_fill(pool, budget);
    count_toolkit(pool, job, 0);
    if (pool->bytes <= budget && !spares_crowd_toolkits) {
        queue_push_front(&pool->spare, &job->link);
        return true;
    }
    pool->count--;
    pool->bytes -= job->pooled_bytes;
    return false;
}
