// Guesses where frames lie, without decoding them, so that a back end can decode many at once. A
// frame is taken to end at the next header that has the right number. That is nearly always so,
// and reader.h finds out when it is not.
#pragma once

#include "decode/chain.h"

// The offset of a cursor whose guessing has come to nothing.
#define GUESS_IS_LOST UINT64_MAX

// Guessed frames with their bytes, from any number of streams. All zero is an empty batch.
struct frame_batch {
    uint8_t *bytes;
    size_t byte_count, byte_capacity;
    bool is_borrowed; // `bytes` is the caller's memory
    struct coded_frame *frames;
    uint32_t *verdicts;
    uint32_t frame_count, frame_capacity;
};

// Consecutive frames of one stream, in a batch.
struct frame_guess {
    struct frame_cursor start;
    struct wanted_samples wanted;
    uint32_t first, count;
};

// Adds the frames from `*cursor` that start before the sample `stop`, and moves the cursor past
// those that end by `wanted.end`. Of a source that can seek, it changes nothing, so another thread
// may be reading that.
bool guess_frames(const struct chain *chain, struct frame_cursor *cursor,
                  struct wanted_samples wanted, uint64_t stop, struct frame_batch *batch,
                  struct frame_guess *guess, struct failure *failure);

// The job that decodes a batch into `pcm`.
struct decode_job frame_batch_job(const struct frame_batch *batch, struct audio_format format,
                                  uint8_t *pcm, size_t pcm_bytes);

// The memory that a batch holds.
size_t frame_batch_capacity(const struct frame_batch *batch);
void frame_batch_empty(struct frame_batch *batch);
// Empties it, and has it keep its bytes in this memory for as long as they fit.
void frame_batch_borrow(struct frame_batch *batch, uint8_t *memory, size_t bytes);
void frame_batch_free(struct frame_batch *batch);
