// A slot is a job with its memory and its place in the schedule. Slots are pooled and reused.
#pragma once

#include <sys/queue.h>

#include "engine/track.h"
#include "engine/tuning.h"
#include "gpu/gpu.h"

// A stretch of one track in one slot: what becomes a segment, once it has been read.
struct piece {
    struct feed *feed;
    struct slot *slot;
    uint64_t position;
    uint32_t samples; // after reading, those that there really are
    size_t pcm_offset;
    const struct segment *segment; // NULL if there are none
    uint64_t output_offset;        // in the track's output
    uint32_t checksum;             // of its frames, as they were verified
    bool is_read, is_encoded;
    STAILQ_ENTRY(piece) hash_link, write_link;
};

struct slot {
    struct job job;
    struct piece pieces[MAX_JOB_SEGMENTS];
    unsigned piece_count;
    struct segment segments[MAX_JOB_SEGMENTS];
    struct track *tracks[MAX_JOB_SEGMENTS]; // one for each piece, and then for each segment

    size_t full_pcm_bytes; // what the builder would have filled it with, given enough
    bool for_gpu;
    unsigned lane;
    unsigned holds; // hashes and writes of its pieces that are still to come
    STAILQ_ENTRY(slot) link;

    uint8_t *memory; // the PCM, then the output and the table of frames
    size_t capacity;
    size_t pooled_bytes; // the capacity that the pool last counted
    struct gpu *pinned_by;
};

STAILQ_HEAD(slot_queue, slot);

// Lays out the pieces and grows the memory to hold them. Where the PCM is on the device, it gets
// offsets but no memory.
bool slot_lay_out(struct slot *slot, bool pcm_on_device, struct failure *failure);
bool slot_pin(struct slot *slot, struct gpu *gpu, struct failure *failure);
// Makes a segment of each piece that has samples.
void slot_list_segments(struct slot *slot);

struct slot_pool {
    struct slot_queue spare; // the latest first, while its memory is still in a cache
    unsigned count, count_limit;
    size_t bytes;
};

void slot_pool_init(struct slot_pool *pool, unsigned threads);
void slot_pool_free(struct slot_pool *pool);

// `budget` bounds the memory of all slots together.
bool slot_pool_has_room(const struct slot_pool *pool, size_t budget);
// Returns NULL if out of memory.
struct slot *slot_pool_take(struct slot_pool *pool);
// Counts the memory that slot_lay_out gave a slot.
void slot_pool_recount(struct slot_pool *pool, struct slot *slot);
void slot_pool_return(struct slot_pool *pool, struct slot *slot, size_t budget);
