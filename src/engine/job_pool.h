// Jobs with their memory, which is slow to map and to pin, and so is pooled and reused.
#pragma once

#include "base/queue.h"
#include "engine/stream.h"
#include "engine/tuning.h"
#include "gpu/gpu.h"

// A segment's way through the run.
struct segment_state {
    struct segment *segment;
    struct job *job;
    struct open_stream *owner;
    uint64_t output_offset;
    struct frame_guess guess; // where its stream has frames
    // The samples in a frame that is decoded for it, and in one that libFLAC sees; 0 if none is.
    uint32_t decoded_block, verified_block;
    bool is_decoded, is_read;
    bool is_complete; // ready for the writer
    struct link accept_link, tap_link, write_link;
};

// Segments from any number of streams, which have one format, direction and plan.
struct job {
    struct audio_format format;
    enum direction direction;
    struct encode_job encode; // for TO_FLAC

    // Where the streams have frames, a back end decodes those first.
    bool is_decoding;
    struct frame_batch batch;
    struct decode_job decode;
    struct exported_range exports[MAX_JOB_SEGMENTS];
    uint64_t *work_done; // the total of the back end that decoded it
    unsigned unaccepted; // segments

    struct segment segments[MAX_JOB_SEGMENTS];
    struct segment_state states[MAX_JOB_SEGMENTS];
    unsigned segment_count;

    size_t full_pcm_bytes; // what the builder would have filled it with, given enough
    bool for_gpu;
    unsigned executor; // while the GPU has it
    unsigned holds;    // its segments' taps and writes that are still to come
    struct link link;

    uint8_t *memory; // the PCM, then the FLAC and the table of encoded frames
    size_t capacity;
    size_t pooled_bytes;  // that and the batch, as the pool last counted them
    size_t toolkit_bytes; // likewise: those of the CPU's tools that it needs
    struct gpu *pinned_by;
};

static inline bool job_is_on_device(const struct job *job) {
    return job->segments[0].pcm.on_device;
}

// These three are slow, and are called without the context's lock.
// Grows the memory to hold the job, and points the segments that are not on the device into it.
bool job_lay_out(struct job *job, struct failure *failure);
bool job_pin(struct job *job, struct gpu *gpu, struct failure *failure);
void job_destroy(struct job *job);

struct job_pool {
    struct queue spare; // the latest first, while its memory is still in a cache
    unsigned count, count_limit;
    size_t bytes;
    size_t toolkit_bytes; // of the jobs under way
};

void job_pool_init(struct job_pool *pool, unsigned threads);
void job_pool_free(struct job_pool *pool);

// `budget` bounds the memory of all jobs together, with their toolkits.
bool job_pool_has_room(const struct job_pool *pool, size_t budget);
// Returns NULL if out of memory.
struct job *job_pool_take(struct job_pool *pool);
// Counts the memory that a built job has, or will take once it is outside the lock.
void job_pool_recount(struct job_pool *pool, struct job *job);
// False if the pool is over its budget, and has let go of the job for the caller to destroy.
bool job_pool_return(struct job_pool *pool, struct job *job, size_t budget);
