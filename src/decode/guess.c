#include "decode/guess.h"

#include <stdlib.h>
#include <string.h>

enum {
    MIN_FETCH_BYTES = 4096,
    MAX_FETCH_BYTES = 512 * 1024, // so that the scan finds them in the cache
    // The bytes and the table of a guess take no more than this many times its PCM. Blocks of 16
    // samples come to half of it.
    MAX_GROWTH = 8,
};

struct guesser {
    const struct chain *chain;
    struct frame_batch *batch;
    uint64_t fetched; // the offset in the source of the batch's end
    bool has_ended;
    struct failure *failure;
    bool ok;
};

static bool reserve_bytes(struct frame_batch *batch, size_t count) {
    if (count <= batch->byte_capacity)
        return true;
    const size_t capacity = count + count / 2;
    uint8_t *bytes = realloc(batch->is_borrowed ? NULL : batch->bytes, capacity);
    if (!bytes)
        return false;
    if (batch->is_borrowed)
        memcpy(bytes, batch->bytes, batch->byte_count);
    batch->bytes = bytes;
    batch->byte_capacity = capacity;
    batch->is_borrowed = false;
    return true;
}

static bool add_frame(struct frame_batch *batch, struct coded_frame frame) {
    if (batch->frame_count == batch->frame_capacity) {
        const uint32_t capacity = 2 * batch->frame_capacity + 64;
        struct coded_frame *frames = realloc(batch->frames, capacity * sizeof *frames);
        batch->frames = frames ? frames : batch->frames;
        uint32_t *verdicts = realloc(batch->verdicts, capacity * sizeof *verdicts);
        batch->verdicts = verdicts ? verdicts : batch->verdicts;
        if (!frames || !verdicts)
            return false;
        batch->frame_capacity = capacity;
    }
    batch->frames[batch->frame_count++] = frame;
    return true;
}

// What this many samples are likely to take, with a margin: a second read costs more than that.
static size_t likely_bytes(const struct chain *chain, uint64_t samples) {
    double per_sample = (double)SAMPLE_BYTES(chain->info.format) / 2;
    if (chain->source->seekable && chain->info.samples)
        per_sample =
            (double)(chain->source->size - chain->start.offset) / (double)chain->info.samples;
    return MIN_FETCH_BYTES + (size_t)LESSER(1.1 * per_sample * (double)samples, MAX_FETCH_BYTES);
}

static void fetch(struct guesser *guesser, uint64_t samples) {
    struct frame_batch *batch = guesser->batch;
    const size_t count = likely_bytes(guesser->chain, samples);
    size_t got = 0;
    guesser->ok =
        (reserve_bytes(batch, batch->byte_count + count) || fail_out_of_memory(guesser->failure)) &&
        source_copy(guesser->chain->source, guesser->fetched, batch->bytes + batch->byte_count,
                    count, &got, guesser->failure);
    batch->byte_count += got;
    guesser->fetched += got;
    guesser->has_ended = got < count;
}

// Looks in the batch, from `*at` up to `limit`, for a header with this number. Leaves `*at` there,
// or where the search ended. `samples` are still to come.
static bool find_number(struct guesser *guesser, uint64_t number, size_t *at, size_t limit,
                        uint64_t samples, struct frame_header *header) {
    const struct frame_batch *batch = guesser->batch;
    while (guesser->ok) {
        // A header that starts in the last few bytes may not be whole yet.
        const size_t unsure = guesser->has_ended ? 0 : FRAME_MAX_HEADER_BYTES;
        const size_t before = LESSER(limit, batch->byte_count - LESSER(batch->byte_count, unsure));
        const struct view bytes = {batch->bytes, batch->byte_count};
        for (; *at < before; ++*at) {
            *at = chain_find_header(guesser->chain, bytes, *at, before, header);
            if (*at == before)
                break;
            if (header->number == number)
                return true;
        }
        if (guesser->has_ended || *at >= limit)
            break;
        fetch(guesser, samples);
    }
    return false;
}

static size_t table_bytes(const struct frame_batch *batch, uint32_t frames) {
    return frames * (sizeof *batch->frames + sizeof *batch->verdicts);
}

static size_t used_bytes(const struct frame_batch *batch, size_t byte_count) {
    return byte_count + table_bytes(batch, batch->frame_count);
}

bool guess_frames(const struct chain *chain, struct frame_cursor *cursor,
                  struct wanted_samples wanted, uint64_t stop, struct frame_batch *batch,
                  struct frame_guess *guess, struct failure *failure) {
    *guess = (struct frame_guess){*cursor, wanted, batch->frame_count, 0};
    if (cursor->offset == GUESS_IS_LOST)
        return true;
    struct guesser guesser = {chain, batch, cursor->offset, .failure = failure, .ok = true};
    size_t at = batch->byte_count;
    const uint64_t samples = stop - GREATER(cursor->position, LESSER(wanted.start, stop));
    const uint64_t most = used_bytes(batch, at) + chain_frame_room(chain, FLAC_MAX_BLOCK) +
                          MAX_GROWTH * samples * SAMPLE_BYTES(chain->info.format);
    struct frame_header header;
    bool goes_on = find_number(&guesser, cursor->number, &(size_t){at}, at + 1,
                               stop - cursor->position, &header);
    while (goes_on && cursor->position < stop) {
        struct coded_frame frame = chain_clip(chain, cursor->position, header.samples, wanted);
        struct frame_cursor next = chain_step(chain, *cursor, &header, 0);
        const size_t limit = at + chain_frame_limit(chain, header.samples);
        frame.offset = (uint32_t)at;
        at += header.bytes;
        goes_on = find_number(&guesser, next.number, &at, limit,
                              GREATER(stop, next.position) - cursor->position, &header) &&
                  used_bytes(batch, at) < most;
        frame.bytes = (uint32_t)at - frame.offset;
        if (!add_frame(batch, frame))
            return fail_out_of_memory(failure);
        guess->count++;
        if (next.position > wanted.end) {
            goes_on = true; // the next guess starts with the rest of this frame
            break;
        }
        next.offset += frame.bytes;
        *cursor = next;
    }
    if (!goes_on)
        cursor->offset = GUESS_IS_LOST;
    batch->byte_count = at;
    return guesser.ok;
}

struct decode_job frame_batch_job(const struct frame_batch *batch, struct audio_format format,
                                  uint8_t *pcm, size_t pcm_bytes) {
    return (struct decode_job){.format = format,
                               .frames = batch->frames,
                               .verdicts = batch->verdicts,
                               .frame_count = batch->frame_count,
                               .flac.bytes = batch->bytes,
                               .flac_bytes = batch->byte_count,
                               .pcm.bytes = pcm,
                               .pcm_bytes = pcm_bytes};
}

size_t frame_batch_capacity(const struct frame_batch *batch) {
    return (batch->is_borrowed ? 0 : batch->byte_capacity) +
           table_bytes(batch, batch->frame_capacity);
}

void frame_batch_empty(struct frame_batch *batch) {
    batch->byte_count = 0;
    batch->frame_count = 0;
}

void frame_batch_borrow(struct frame_batch *batch, uint8_t *memory, size_t bytes) {
    if (!batch->is_borrowed)
        free(batch->bytes);
    batch->bytes = memory;
    batch->byte_capacity = bytes;
    batch->is_borrowed = true;
    frame_batch_empty(batch);
}

void frame_batch_free(struct frame_batch *batch) {
    frame_batch_borrow(batch, NULL, 0);
    free(batch->frames);
    free(batch->verdicts);
    *batch = (struct frame_batch){0};
}
