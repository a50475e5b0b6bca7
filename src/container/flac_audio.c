#include "container/flac_audio.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "container/flac_length.h"
#include "decode/search.h"

enum {
    DISCARDED_BYTES = 2 << 20, // a read of samples that only the MD5 needs; it holds any frame
    // Lost samples become silence only up to a fixed sum, and so many for each byte of the input,
    // lest a frame's number or the header's count make terabytes of a tiny file.
    FREE_SILENCE = 1 << 25,
    SILENCE_PER_BYTE = 16,
};

bool flac_audio_init(struct flac_audio *audio, struct input *input, struct flac_health *health,
                     struct failure *failure) {
    const struct stored_flac *stored = &input->facts.flac;
    *audio = (struct flac_audio){.input = input, .health = health};
    md5_tap_init(&audio->md5);
    struct frame_reader *frames = &audio->frames;
    if (!frame_reader_init(frames, &input->source, &stored->info, stored->frames_start, failure))
        return false;
    if (!input->source.seekable)
        audio->lead = flac_samples_before_start(&frames->chain);
    else if (input->options.on_damage != DAMAGE_FAILS && !input->options.trust_frames &&
             flac_lacks_its_start(&frames->chain))
        frames->cursor.number = frames->chain.start.number = 0;
    return true;
}

void flac_audio_free(struct flac_audio *audio) {
    frame_reader_rest(&audio->frames);
}

// ---- Obstacles ----

static bool is_salvaged(const struct flac_audio *audio) {
    return audio->goes_past_damage && audio->input->options.on_damage == DAMAGE_IS_SALVAGED;
}

// The last sample that silence may reach.
static uint64_t silence_limit(const struct flac_audio *audio) {
    const struct source *source = &audio->input->source;
    const struct frame_cursor *cursor = &audio->frames.cursor;
    const uint64_t bytes = source->seekable ? source->size : cursor->offset;
    return cursor->position + FREE_SILENCE + SILENCE_PER_BYTE * bytes - audio->silence;
}

static bool fail_at_step_back(uint64_t position, struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_INPUT,
                "frames repeat or are out of order at sample %" PRIu64
                "; --trust-frames takes the audio that the frames hold",
                position);
}

static void describe_obstacle(const struct frame_reader *frames, struct failure *failure) {
    static const char *const causes[] = {[NO_FRAME] = "no frame begins",
                                         [DAMAGED_FRAME] = "a frame fails its checks",
                                         [CUT_FRAME] = "a frame fails its checks"};
    const struct frame_cursor at = frames->cursor;
    if (frames->obstacle == FOREIGN_FRAME)
        fail(failure, FLACUDA_ERROR_UNSUPPORTED, "the format changes at sample %" PRIu64,
             at.position);
    else if (frames->obstacle == EARLIER_FRAME)
        fail_at_step_back(at.position, failure);
    else if (frames->obstacle == LATER_FRAME)
        fail(failure, FLACUDA_ERROR_INPUT, "audio is missing at sample %" PRIu64, at.position);
    else
        fail(failure, FLACUDA_ERROR_INPUT,
             "the audio is damaged at sample %" PRIu64 ": %s at byte %" PRIu64, at.position,
             causes[frames->obstacle], at.offset);
}

static bool is_clean_end(struct flac_audio *audio) {
    const struct frame_cursor at = audio->frames.cursor;
    const uint64_t count = audio->input->facts.flac.info.samples;
    // While samples are owed, frames may follow what looks like the end.
    if (audio->frames.obstacle != NO_FRAME || (audio->goes_past_damage && at.position < count))
        return false;
    return (count && at.position == count) || flac_ends_cleanly(audio->input, at.offset);
}

// Looks for the frames that follow an obstacle.
static bool find_more(struct flac_audio *audio, struct frame_cursor *next, bool *found,
                      struct failure *failure) {
    struct frame_reader *frames = &audio->frames;
    const uint64_t count = frames->chain.info.samples;
    const uint64_t latest = count > next->position ? count - 1 : UINT64_MAX;
    // If there are none, what lies here is read again as tags.
    const uint64_t held = source_hold(frames->chain.source, next->offset);
    const bool ok = search_past_damage(&frames->probe, &frames->chain,
                                       LESSER(latest, silence_limit(audio)), next, found, failure);
    source_end_hold(frames->chain.source, held);
    return ok;
}

static bool record_loss(struct flac_audio *audio, uint64_t end, struct failure *failure) {
    const uint64_t start = audio->frames.cursor.position;
    audio->input->facts.audio_left_behind = true;
    return health_add_loss(audio->health, (flacuda_damage){start, GREATER(start, end)}, failure);
}

// Moves the cursor past the obstacle, or finds that the frames have ended. Damage that lies before
// the sample `wanted` is of no concern.
static bool pass_obstacle(struct flac_audio *audio, uint64_t wanted, struct failure *failure) {
    struct frame_reader *frames = &audio->frames;
    struct frame_cursor next = frames->cursor;
    const bool may_be_end = frames->obstacle == NO_FRAME || frames->obstacle == CUT_FRAME;
    bool found = false;
    if (!is_clean_end(audio) && (audio->goes_past_damage || may_be_end || next.position < wanted) &&
        !find_more(audio, &next, &found, failure))
        return false;
    audio->has_ended = !found && (may_be_end || audio->goes_past_damage);
    audio->is_cut = !found && frames->obstacle == CUT_FRAME;
    if (!found && may_be_end)
        return true; // flac_length_check judges that

    const bool is_of_concern =
        !found || next.position > wanted || frames->cursor.position >= wanted;
    if (is_of_concern) {
        describe_obstacle(frames, failure);
        health_add_fault(audio->health, FLACUDA_HEALTH_DAMAGED, failure);
        // Without a search, only the frame at hand is known to be lost.
        const uint64_t count = frames->chain.info.samples;
        const uint64_t end = found                     ? next.position
                             : audio->goes_past_damage ? count
                                                       : next.position + frames->chain.block;
        if (!record_loss(audio, count ? LESSER(end, count) : end, failure) ||
            !audio->goes_past_damage)
            return false;
    }
    // Otherwise a read that goes back to these samples must fail, and not find silence.
    if (audio->goes_past_damage)
        audio->gap = (flacuda_damage){frames->cursor.position, next.position};
    audio->silence += next.position - frames->cursor.position;
    frames->cursor = next;
    return true;
}

// ---- Reading ----

// Whether the MD5 has taken exactly the samples before `position`.
static bool is_hashed_to(const struct flac_audio *audio, uint64_t position) {
    return audio->md5.state.bytes == position * SAMPLE_BYTES(audio->input->facts.format);
}

static void hash(struct flac_audio *audio, uint64_t position, const uint8_t *pcm, size_t samples) {
    const struct input_facts *facts = &audio->input->facts;
    const size_t sample_bytes = SAMPLE_BYTES(facts->format);
    struct tap *tap = &audio->md5.tap;
    if (!audio->md5_is_shared && streaminfo_has_md5(&facts->flac.info) && samples &&
        is_hashed_to(audio, position))
        tap->take(&tap, &(struct view){pcm, samples * sample_bytes}, 1);
}

// `*got` is short only where the frames have ended.
static bool read_frames(struct flac_audio *audio, uint64_t position, size_t samples, uint8_t *pcm,
                        size_t *got, struct failure *failure) {
    struct frame_reader *frames = &audio->frames;
    const size_t sample_bytes = SAMPLE_BYTES(frames->chain.info.format);
    for (*got = 0; *got < samples;) {
        const uint64_t next = position + *got;
        size_t count = samples - *got;
        if (next >= audio->gap.start && next < audio->gap.end) {
            count = (size_t)LESSER(count, audio->gap.end - next);
            memset(pcm + *got * sample_bytes, 0, count * sample_bytes);
        } else if (audio->has_ended && next >= frames->cursor.position) {
            break;
        } else {
            audio->has_ended = false;
            if (!frame_reader_read(frames, next, count, pcm + *got * sample_bytes, &count,
                                   failure) ||
                (frames->obstacle && !pass_obstacle(audio, next + count, failure)))
                return false;
        }
        *got += count;
    }
    hash(audio, position, pcm, *got);
    audio->reached = position + *got;
    return true;
}

// ---- The end ----

static bool read_the_rest(struct flac_audio *audio, struct failure *failure) {
    const size_t sample_bytes = SAMPLE_BYTES(audio->input->facts.format);
    const size_t samples = DISCARDED_BYTES / sample_bytes;
    uint8_t first[FLAC_MAX_CHANNELS * sizeof(int32_t)];
    size_t got;
    audio->md5_is_shared = false;
    if (!read_frames(audio, audio->reached, 1, first, &got, failure))
        return false;
    if (!got)
        return true;
    uint8_t *pcm = malloc(DISCARDED_BYTES);
    if (!pcm)
        return fail_out_of_memory(failure);
    bool ok = true;
    for (got = samples; ok && got == samples;)
        ok = read_frames(audio, audio->reached, samples, pcm, &got, failure);
    free(pcm);
    return ok;
}

static enum md5_verdict judge_md5(struct flac_audio *audio) {
    const struct streaminfo *info = &audio->input->facts.flac.info;
    if (!streaminfo_has_md5(info) || audio->md5_is_shared ||
        !is_hashed_to(audio, audio->frames.cursor.position))
        return MD5_IS_UNCHECKED;
    // A copy is finished, since a tap that is shared holds an output's MD5 too.
    struct md5_tap md5 = audio->md5;
    md5.tap.finish(&md5.tap, NULL);
    return memcmp(md5.digest, info->md5, MD5_BYTES) == 0 ? MD5_MATCHES : MD5_DIFFERS;
}

// Records the fault in `failure`, which flac_length_check found, and what it has cost. Returns
// false.
static bool record_bad_ending(struct flac_audio *audio, const struct flac_ending *ending,
                              flacuda_health state, struct failure *failure) {
    const uint64_t count = audio->input->facts.flac.info.samples;
    const bool has_lost =
        ending->md5 != MD5_MATCHES &&
        (count > ending->samples || ending->is_cut || (!count && state == FLACUDA_HEALTH_DAMAGED));
    // A pipe shows only now that it lacks its start, which is too late to move what was written.
    if (has_lost && audio->input->options.is_test && audio->lead &&
        audio->lead + ending->samples == count) {
        fail(failure, FLACUDA_ERROR_INPUT, "audio is missing at sample 0");
        audio->health->fault = *failure;
        audio->health->state = FLACUDA_HEALTH_DAMAGED;
        health_add_lost_start(audio->health, audio->lead, failure);
        return false;
    }
    health_add_fault(audio->health, state, failure);
    if (has_lost)
        record_loss(audio, count, failure);
    return false;
}

// Decodes a file once more, from its start.
static bool md5_proves_the_whole(struct input *input) {
    if (!input->source.seekable || !streaminfo_has_md5(&input->facts.flac.info))
        return false;
    struct flac_audio trial;
    struct flac_health health = {0};
    struct failure failure;
    const bool is_proved = flac_audio_init(&trial, input, &health, &failure) &&
                           read_the_rest(&trial, &failure) && judge_md5(&trial) == MD5_MATCHES;
    flac_audio_free(&trial);
    health_free(&health);
    return is_proved;
}

// Frames whose numbers go back are a fault, unless the header vouches for the audio as it was read.
static void judge_order(struct flac_audio *audio, enum md5_verdict md5, bool is_counted) {
    const uint64_t position = audio->frames.stepped_back;
    if (!position || audio->was_measured || audio->input->options.trust_frames ||
        audio->health->fault.status || md5 == MD5_MATCHES ||
        (md5 == MD5_IS_UNCHECKED && (is_counted || md5_proves_the_whole(audio->input))))
        return;
    struct failure fault;
    fail_at_step_back(position, &fault);
    health_add_fault(audio->health, FLACUDA_HEALTH_DAMAGED, &fault);
    health_add_loss(audio->health, (flacuda_damage){position, position}, &audio->health->fault);
    audio->input->facts.audio_left_behind = true;
}

static bool judge_ending(struct flac_audio *audio, struct failure *failure) {
    struct input *input = audio->input;
    const struct flac_ending ending = {.offset = audio->frames.cursor.offset,
                                       .samples = audio->frames.cursor.position,
                                       .is_cut = audio->is_cut,
                                       .md5 = judge_md5(audio)};
    judge_order(audio, ending.md5, ending.samples == input->facts.flac.info.samples);
    flacuda_health state;
    if (!flac_length_check(input, &ending, &state, failure))
        return record_bad_ending(audio, &ending, state, failure);
    // A file's closing tags have been read if they are where they were thought to be.
    const bool is_read = ending.offset == input->facts.flac.frames_end;
    if (!is_read && !(ending.is_cut && input->options.trust_frames) &&
        !audio->health->fault.status && !flac_read_trailer(input, ending.offset, failure))
        return health_add_fault(audio->health, FLACUDA_HEALTH_DAMAGED, failure);
    if (!audio->health->fault.status)
        audio->health->state = state;
    return !audio->health->fault.status;
}

static bool judge(struct flac_audio *audio, struct failure *failure) {
    if (judge_ending(audio, failure))
        return true;
    if (failure->status == FLACUDA_ERROR_RESOURCES)
        return false;
    *failure = audio->health->fault;
    audio->input->facts.audio_left_behind |= is_salvaged(audio);
    return is_salvaged(audio);
}

// ---- The calls ----

// The length that the audio must reach now that its frames have ended, or FLACUDA_UNKNOWN_LENGTH.
// A salvage keeps even a count that nothing has relied on, unless the MD5 shows it to be wrong.
static uint64_t owed_length(struct flac_audio *audio) {
    const struct input *input = audio->input;
    const uint64_t count = input->facts.flac.info.samples;
    const bool keeps_count = input->facts.samples == FLACUDA_UNKNOWN_LENGTH && is_salvaged(audio) &&
                             !input->options.trust_frames &&
                             count > audio->frames.cursor.position &&
                             judge_md5(audio) != MD5_MATCHES;
    return keeps_count ? count : input->facts.samples;
}

static bool pad_to_length(struct flac_audio *audio, uint64_t length, struct failure *failure) {
    if (!is_salvaged(audio) || length > silence_limit(audio)) {
        *failure = audio->health->fault;
        return false;
    }
    audio->gap = (flacuda_damage){audio->frames.cursor.position, length};
    return true;
}

bool flac_audio_read(struct flac_audio *audio, uint64_t position, size_t samples, uint8_t *pcm,
                     size_t *got, struct failure *failure) {
    const size_t sample_bytes = SAMPLE_BYTES(audio->input->facts.format);
    bool ok = read_frames(audio, position, samples, pcm, got, failure);
    const uint64_t length = ok && *got < samples ? owed_length(audio) : FLACUDA_UNKNOWN_LENGTH;
    // Short of that length, the check finds a fault.
    if (length != FLACUDA_UNKNOWN_LENGTH && audio->reached < length) {
        const size_t silence = (size_t)LESSER(samples - *got, length - audio->reached);
        ok = judge(audio, failure) && pad_to_length(audio, length, failure);
        memset(pcm + *got * sample_bytes, 0, silence * sample_bytes);
        *got += silence;
        audio->reached += silence;
    }
    // Hundreds of inputs may be open in the engine, and each needs its own decoder but seldom.
    if (audio->is_in_engine)
        frame_reader_rest(&audio->frames);
    return ok;
}

bool flac_audio_check_to_end(struct flac_audio *audio, struct failure *failure) {
    return read_the_rest(audio, failure) && judge(audio, failure);
}

bool flac_audio_finish(struct flac_audio *audio, struct failure *failure) {
    const uint64_t length = audio->input->facts.samples;
    uint8_t next[FLAC_MAX_CHANNELS * sizeof(int32_t)];
    size_t more = audio->reached < length;
    if (length == FLACUDA_UNKNOWN_LENGTH &&
        !read_frames(audio, audio->reached, 1, next, &more, failure))
        return false;
    if (!more && (is_hashed_to(audio, audio->reached) || !audio->was_measured ||
                  !streaminfo_has_md5(&audio->input->facts.flac.info)))
        return flac_audio_check_to_end(audio, failure);
    // Only a part was read.
    judge_order(audio, MD5_IS_UNCHECKED, false);
    *failure = audio->health->fault;
    return !failure->status || is_salvaged(audio);
}
