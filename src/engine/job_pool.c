#include "engine/job_pool.h"

#include <stdlib.h>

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

static bool reserve(struct job *job, size_t bytes, struct failure *failure) {
    if (bytes <= job->capacity)
        return true;
    release_memory(job);
    // Pinning is too slow to repeat each time that a slightly fuller job comes along.
    if (job->for_gpu)
        bytes = GREATER(bytes, 2 * job->full_pcm_bytes + job->full_pcm_bytes / 8);
    const size_t capacity = ROUND_UP(bytes, HUGE_PAGE_BYTES);
    job->memory = pages_map(capacity, bytes);
    job->capacity = job->memory ? capacity : 0;
    return job->memory || fail_out_of_memory(failure);
}

static size_t pcm_room(const struct job *job, const struct segment *segment) {
    const size_t bytes = segment->samples * SAMPLE_BYTES(job->format);
    return segment->pcm.on_device ? 0 : ROUND_UP(bytes, SEGMENT_ALIGNMENT) + SEGMENT_GAP;
}

bool job_lay_out(struct job *job, struct failure *failure) {
    const struct segment *end = job->segments + job->segment_count;
    size_t pcm_bytes = 0, output_bytes = JOB_BUFFER_SLACK, frames = 0;
    for (const struct segment *segment = job->segments; segment < end; segment++) {
        pcm_bytes += pcm_room(job, segment);
        if (job->direction == TO_FLAC) {
            output_bytes += plan_max_bytes(&job->encode.plan, segment->samples);
            frames += plan_max_frames(&job->encode.plan, segment->samples);
        }
    }
    if (job->is_decoding)
        output_bytes = GREATER(output_bytes, pcm_bytes);
    output_bytes = ROUND_UP(output_bytes, SEGMENT_ALIGNMENT);
    if (!reserve(job, pcm_bytes + output_bytes + frames * sizeof(struct frame_entry), failure))
        return false;

    uint8_t *next = job->memory;
    for (struct segment *segment = job->segments; segment < end; next += pcm_room(job, segment++))
        if (!segment->pcm.on_device)
            segment->pcm.bytes = next;
    job->encode.output = (struct buffer){.bytes = next};
    job->encode.frames = (struct frame_entry *)(next + output_bytes);
    // The frames that come in are done with before any go out.
    frame_batch_borrow(&job->batch, next, job->capacity - pcm_bytes);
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

// Jobs are added below three quarters of the budget and dropped above all of it, so that the pool
// never does both by turns.
bool job_pool_has_room(const struct job_pool *pool, size_t budget) {
    return pool->spare.count || (pool->count < pool->count_limit && pool->bytes < budget / 4 * 3);
}

struct job *job_pool_take(struct job_pool *pool) {
    if (pool->spare.count)
        return OWNER_OF(queue_pop(&pool->spare), struct job, link);
    struct job *job = calloc(1, sizeof *job);
    if (job) {
        // Its memory comes later, outside the lock, but must count against the budget already.
        job->pooled_bytes = HUGE_PAGE_BYTES;
        pool->bytes += job->pooled_bytes;
        pool->count++;
    }
    return job;
}

void job_pool_recount(struct job_pool *pool, struct job *job) {
    const size_t bytes = job->capacity + frame_batch_capacity(&job->batch);
    pool->bytes += bytes - job->pooled_bytes;
    job->pooled_bytes = bytes;
}

bool job_pool_return(struct job_pool *pool, struct job *job, size_t budget) {
    if (pool->bytes <= budget) {
        queue_push_front(&pool->spare, &job->link);
        return true;
    }
    pool->count--;
    pool->bytes -= job->pooled_bytes;
    return false;
}
