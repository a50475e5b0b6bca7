#include "decode/reader.h"

#include "decode/search.h"

// The PCM that the reader decodes in one job: enough frames to fill the SIMD lanes.
enum { BATCH_BYTES = 1 << 20 };

// Before FLAC 1.2, headers counted samples wherever STREAMINFO gave two block sizes. Some later
// encoders give two and count frames, so the second frame's number decides.
static bool learn_style(struct frame_reader *reader, const struct frame_header *first,
                        struct failure *failure) {
    struct chain *chain = &reader->chain;
    const struct coded_frame frame = {.samples = first->samples};
    const uint64_t held = source_hold(chain->source, chain->start.offset);
    struct frame_header second;
    uint32_t verdict;
    const bool ok =
        probe_frame(&reader->probe, chain, chain->start.offset, frame, NULL, &verdict, failure);
    if (ok && frame_is_sound(verdict) && first->samples > 1 &&
        probe_header(chain, chain->start.offset + verdict, &second))
        chain->is_old_style = second.number >= first->number + first->samples;
    source_end_hold(chain->source, held);
    frame_reader_rest(reader);
    return ok;
}

bool frame_reader_init(struct frame_reader *reader, struct source *source,
                       const struct streaminfo *info, uint64_t offset, struct failure *failure) {
    *reader = (struct frame_reader){.chain = {source, *info, .start.offset = offset,
                                              .block = info->max_block,
                                              .is_old_style = info->min_block != info->max_block},
                                    .streak = BATCH_BYTES};
    struct chain *chain = &reader->chain;
    struct frame_header first;
    const bool has_first = probe_header(chain, offset, &first) && chain_admits(chain, &first);
    if (has_first) {
        chain->start.number = first.number; // a stream may have been cut from a longer one
        chain->block = first.samples;
        chain->is_old_style &= !first.counts_samples;
    }
    reader->cursor = chain->start;
    return !has_first || !chain->is_old_style || learn_style(reader, &first, failure);
}

void frame_reader_rest(struct frame_reader *reader) {
    probe_release(&reader->probe);
    frame_batch_free(&reader->batch);
    verifier_destroy(reader->verifier);
    reader->verifier = NULL;
    if (reader->chain.source && reader->chain.source->seekable)
        source_release(reader->chain.source);
}

static bool ask_libflac(struct frame_reader *reader, struct view bytes,
                        const struct coded_frame *frame, const uint8_t *pcm,
                        struct failure *failure) {
    if (!reader->verifier)
        reader->verifier = verifier_create();
    return reader->verifier
               ? verify_decoded_frame(reader->verifier, &reader->chain.info, bytes, frame,
                                      reader->cursor.position, pcm + frame->pcm_offset, failure)
               : fail_out_of_memory(failure);
}

// Takes the sound frame at the cursor, which has been decoded into `pcm`.
static bool take_frame(struct frame_reader *reader, struct view bytes,
                       const struct coded_frame *frame, struct wanted_samples wanted,
                       const uint8_t *pcm, struct failure *failure) {
    const uint64_t position = reader->cursor.position;
    if (reader->asks_libflac && frame->kept && !ask_libflac(reader, bytes, frame, pcm, failure))
        return false;
    struct frame_header header;
    if (position + frame->samples <= wanted.end &&
        frame_read_header(bytes.bytes, bytes.count, &header))
        reader->cursor = chain_step(&reader->chain, reader->cursor, &header, bytes.count);
    if (frame->kept)
        reader->reached = position + frame->skipped + frame->kept;
    return true;
}

// `*taken` counts the frames.
static bool take_guess(struct frame_reader *reader, const struct frame_batch *batch,
                       const struct frame_guess *guess, const uint8_t *pcm, uint32_t *taken,
                       struct failure *failure) {
    struct frame_cursor guessed = guess->start;
    for (*taken = 0; *taken < guess->count; ++*taken) {
        const struct coded_frame *frame = &batch->frames[guess->first + *taken];
        const uint32_t verdict = batch->verdicts[guess->first + *taken];
        if (!frame_is_sound(verdict) || guessed.offset != reader->cursor.offset ||
            guessed.position != reader->cursor.position)
            break;
        const struct view bytes = {batch->bytes + frame->offset, verdict};
        if (!take_frame(reader, bytes, frame, guess->wanted, pcm, failure))
            return false;
        guessed.offset += frame->bytes;
        guessed.position += frame->samples;
    }
    return true;
}

bool frame_reader_accept(struct frame_reader *reader, const struct frame_batch *batch,
                         const struct frame_guess *guess, const uint8_t *pcm, size_t *got,
                         struct failure *failure) {
    uint32_t taken;
    reader->reached = guess->wanted.start;
    const bool ok = take_guess(reader, batch, guess, pcm, &taken, failure);
    *got = (size_t)(reader->reached - guess->wanted.start);
    return ok;
}

// A guess covers no more than the guesses before it have earned, so wrong ones waste no more than a
// fixed share of the work. `*is_right` if it took every frame, and there was one.
static bool read_by_guess(struct frame_reader *reader, struct wanted_samples wanted, uint8_t *pcm,
                          bool *is_right, struct failure *failure) {
    const struct audio_format format = reader->chain.info.format;
    const uint64_t start = reader->cursor.position;
    const uint64_t reach = LESSER(reader->streak + 1, BATCH_BYTES / SAMPLE_BYTES(format));
    const uint64_t stop = LESSER(wanted.end, start + reach);
    struct frame_cursor cursor = reader->cursor;
    struct frame_guess guess;
    frame_batch_empty(&reader->batch);
    if (!guess_frames(&reader->chain, &cursor, wanted, stop, &reader->batch, &guess, failure))
        return false;
    struct decode_job job = frame_batch_job(&reader->batch, format, pcm,
                                            (wanted.end - wanted.start) * SAMPLE_BYTES(format));
    uint32_t taken = 0;
    if (guess.count && (!probe_decode(&reader->probe, &job, failure) ||
                        !take_guess(reader, &reader->batch, &guess, pcm, &taken, failure)))
        return false;
    *is_right = taken && taken == guess.count;
    reader->streak = *is_right ? reader->streak + (stop - start) : 0;
    return true;
}

static enum obstacle obstacle_in_number(const struct frame_reader *reader, uint64_t number) {
    const bool numbers_match_count = reader->chain.end && reader->chain.info.samples;
    if (number > reader->cursor.number)
        return LATER_FRAME;
    return number < reader->cursor.number && numbers_match_count ? EARLIER_FRAME : NO_OBSTACLE;
}

static enum obstacle obstacle_in_header(struct frame_reader *reader, struct frame_header *header) {
    const struct chain *chain = &reader->chain;
    if (probe_header(chain, reader->cursor.offset, header))
        return chain_admits(chain, header) ? obstacle_in_number(reader, header->number)
                                           : FOREIGN_FRAME;
    const struct view rest =
        source_view(chain->source, reader->cursor.offset, FRAME_MAX_HEADER_BYTES);
    if (!frame_has_sync(rest.bytes, rest.count))
        return NO_FRAME;
    return rest.count < FRAME_MAX_HEADER_BYTES ? CUT_FRAME : DAMAGED_FRAME;
}

// Decodes the frame at the cursor, however long it is, or finds the obstacle there.
static bool read_one_frame(struct frame_reader *reader, struct wanted_samples wanted, uint8_t *pcm,
                           struct failure *failure) {
    const struct chain *chain = &reader->chain;
    const struct frame_cursor cursor = reader->cursor;
    struct frame_header header;
    reader->obstacle = obstacle_in_header(reader, &header);
    if (reader->obstacle)
        return true;
    const struct coded_frame frame = chain_clip(chain, cursor.position, header.samples, wanted);
    uint32_t verdict;
    if (!probe_frame(&reader->probe, chain, cursor.offset, frame, pcm, &verdict, failure))
        return false;
    if (!frame_is_sound(verdict)) {
        reader->obstacle = verdict == FRAME_IS_CUT ? CUT_FRAME : DAMAGED_FRAME;
        return true;
    }
    if (header.number < cursor.number && !reader->stepped_back)
        reader->stepped_back = cursor.position;
    return take_frame(reader, source_view(chain->source, cursor.offset, verdict), &frame, wanted,
                      pcm, failure);
}

// Puts the cursor at or before `position`, and near it if a search can do that.
static bool approach(struct frame_reader *reader, uint64_t position, struct failure *failure) {
    const struct chain *chain = &reader->chain;
    if (position < reader->cursor.position)
        reader->cursor = chain->start;
    const bool is_far = position - reader->cursor.position >= UINT64_C(2) * chain->info.max_block;
    return !is_far || !chain->end ||
           search_position(&reader->probe, chain, position, &reader->cursor, failure);
}

bool frame_reader_read(struct frame_reader *reader, uint64_t position, size_t samples, uint8_t *pcm,
                       size_t *got, struct failure *failure) {
    struct source *source = reader->chain.source;
    const size_t sample_bytes = SAMPLE_BYTES(reader->chain.info.format);
    reader->obstacle = NO_OBSTACLE;
    reader->reached = position;
    *got = 0;
    bool ok = !samples || approach(reader, position, failure);
    for (bool guesses = true; ok && *got < samples && !reader->obstacle;) {
        // A job's offsets have 32 bits, and a read may be longer.
        const size_t count = LESSER(samples - *got, INT32_MAX / sample_bytes);
        const struct wanted_samples wanted = {reader->reached, reader->reached + count, 0};
        uint8_t *next = pcm + *got * sample_bytes;
        const uint64_t held = source_hold(source, reader->cursor.offset);
        if (guesses) {
            ok = read_by_guess(reader, wanted, next, &guesses, failure);
        } else {
            ok = read_one_frame(reader, wanted, next, failure);
            guesses = true;
        }
        source_end_hold(source, held);
        *got = (size_t)(reader->reached - position);
    }
    return ok;
}

bool frame_reader_begin_guessing(struct frame_reader *reader, uint64_t position,
                                 struct failure *failure) {
    const bool ok = approach(reader, position, failure);
    reader->guess_cursor = reader->cursor;
    frame_reader_rest(reader);
    return ok;
}
