#include "engine/slot.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/portable.h"

#define HUGE_PAGE_BYTES (2 * MIB)
#define PAGE_BYTES (4 * KIB)

// Pieces are often a power of two in size. The MD5 lanes walk them in step, and without a gap they
// would all compete for one set of the cache.
enum { PIECE_GAP = 5 * SEGMENT_ALIGNMENT };
static_assert(PIECE_GAP >= (int)JOB_BUFFER_SLACK, "the last gap is the PCM's slack");

// Huge pages are only to be had at aligned addresses.
static uint8_t *map_aligned(size_t bytes) {
    uint8_t *mapped = mmap(NULL, bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    const size_t lead = -(uintptr_t)mapped % HUGE_PAGE_BYTES;
    if (lead)
        munmap(mapped, lead);
    munmap(mapped + lead + bytes, HUGE_PAGE_BYTES - lead);
    // After a fork, copy-on-write would part this process from the pages that the GPU knows.
    madvise(mapped + lead, bytes, MADV_DONTFORK);
    return mapped + lead;
}

static void release_memory(struct slot *slot) {
    if (slot->pinned_by)
        gpu_unpin(slot->pinned_by, slot->memory);
    if (slot->memory)
        munmap(slot->memory, slot->capacity);
    slot->pinned_by = NULL;
    slot->memory = NULL;
    slot->capacity = 0;
}

static bool reserve(struct slot *slot, size_t bytes, struct failure *failure) {
    if (bytes <= slot->capacity)
        return true;
    release_memory(slot);
    // Pinning is too slow to repeat each time that a slightly fuller job comes along.
    const size_t full_job = slot->for_gpu ? 2 * slot->full_pcm_bytes + slot->full_pcm_bytes / 8 : 0;
    bytes = GREATER(bytes, full_job);
    const size_t capacity = ROUND_UP(bytes, HUGE_PAGE_BYTES);
    slot->memory = map_aligned(capacity);
    if (!slot->memory)
        return fail_out_of_memory(failure);
    slot->capacity = capacity;
    // They fault in and pin far faster than small pages, but a small job would waste most of one.
    if (bytes >= HUGE_PAGE_BYTES / 2)
        madvise(slot->memory, capacity, MADV_HUGEPAGE);
    return true;
}

bool slot_lay_out(struct slot *slot, bool pcm_on_device, struct failure *failure) {
    struct job *job = &slot->job;
    size_t pcm_bytes = 0, output_bytes = JOB_BUFFER_SLACK, frames = 0;
    for (unsigned i = 0; i < slot->piece_count; i++) {
        struct piece *piece = &slot->pieces[i];
        piece->pcm_offset = pcm_bytes;
        pcm_bytes += ROUND_UP(piece->samples * SAMPLE_BYTES(job->plan.format), SEGMENT_ALIGNMENT);
        pcm_bytes += PIECE_GAP;
        output_bytes += plan_max_bytes(&job->plan, piece->samples);
        frames += plan_max_frames(&job->plan, piece->samples);
    }
    const size_t output_offset = pcm_on_device ? 0 : pcm_bytes;
    const size_t frames_offset = output_offset + ROUND_UP(output_bytes, SEGMENT_ALIGNMENT);
    if (!reserve(slot, frames_offset + frames * sizeof *job->frames, failure))
        return false;
    job->pcm = slot->memory;
    job->output = slot->memory + output_offset;
    job->frames = (struct frame_entry *)(slot->memory + frames_offset);
    return true;
}

bool slot_pin(struct slot *slot, struct gpu *gpu, struct failure *failure) {
    if (slot->pinned_by)
        return true;
    // The driver would fault the pages in one thread at a time; this way the threads share it.
    // Another thread may be hashing the PCM, but those pages are in already.
    for (volatile uint8_t *page = slot->job.output; page < slot->memory + slot->capacity;
         page += PAGE_BYTES)
        *page = 0;
    if (!gpu_pin(gpu, slot->memory, slot->capacity, failure))
        return false;
    slot->pinned_by = gpu;
    return true;
}

void slot_list_segments(struct slot *slot) {
    struct job *job = &slot->job;
    job->segments = slot->segments;
    for (unsigned i = 0; i < slot->piece_count; i++) {
        struct piece *piece = &slot->pieces[i];
        if (piece->samples == 0)
            continue;
        slot->tracks[job->segment_count] = slot->tracks[i];
        piece->segment = &job->segments[job->segment_count];
        job->segments[job->segment_count++] = (struct segment){
            .position = piece->position,
            .pcm_offset = piece->pcm_offset,
            .samples = piece->samples,
        };
        job->pcm_bytes = piece->pcm_offset + piece->samples * SAMPLE_BYTES(job->plan.format);
    }
}

void slot_pool_init(struct slot_pool *pool, unsigned threads) {
    *pool = (struct slot_pool){.count_limit = JOBS_PER_THREAD * threads + SPARE_JOBS};
    STAILQ_INIT(&pool->spare);
}

static void destroy_slot(struct slot_pool *pool, struct slot *slot) {
    pool->count--;
    pool->bytes -= slot->pooled_bytes;
    release_memory(slot);
    free(slot);
}

void slot_pool_free(struct slot_pool *pool) {
    while (!STAILQ_EMPTY(&pool->spare))
        destroy_slot(pool, slot_pool_take(pool));
}

// Slots are added below three quarters of the budget and dropped above all of it, so that the pool
// never does both by turns.
bool slot_pool_has_room(const struct slot_pool *pool, size_t budget) {
    return !STAILQ_EMPTY(&pool->spare) ||
           (pool->count < pool->count_limit && pool->bytes < budget / 4 * 3);
}

struct slot *slot_pool_take(struct slot_pool *pool) {
    struct slot *slot = STAILQ_FIRST(&pool->spare);
    if (slot) {
        STAILQ_REMOVE_HEAD(&pool->spare, link);
        return slot;
    }
    slot = calloc(1, sizeof *slot);
    if (slot) {
        // Its memory comes later, outside the lock, but must count against the budget already.
        slot->pooled_bytes = HUGE_PAGE_BYTES;
        pool->bytes += slot->pooled_bytes;
        pool->count++;
    }
    return slot;
}

void slot_pool_recount(struct slot_pool *pool, struct slot *slot) {
    pool->bytes += slot->capacity - slot->pooled_bytes;
    slot->pooled_bytes = slot->capacity;
}

void slot_pool_return(struct slot_pool *pool, struct slot *slot, size_t budget) {
    if (pool->bytes > budget)
        destroy_slot(pool, slot);
    else
        STAILQ_INSERT_HEAD(&pool->spare, slot, link);
}
