#include "container/flac_damage.h"

#include <inttypes.h>

#include "container/flac_length.h"
#include "decode/search.h"

enum {
    // Lost samples become silence only up to a fixed sum, and so many for each byte of the input,
    // lest a frame's number or the header's count make terabytes of a tiny file.
    FREE_SILENCE = 1 << 25,
    SILENCE_PER_BYTE = 16,
};

bool flac_is_salvaged(const struct flac_audio *audio) {
    return audio->goes_past_damage && audio->input->options.on_damage == DAMAGE_IS_SALVAGED;
}

uint64_t flac_silence_limit(const struct flac_audio *audio) {
    const struct source *source = &audio->input->source;
    const struct frame_cursor *cursor = &audio->frames.cursor;
    const uint64_t bytes = source->seekable ? source->size : cursor->offset;
    return cursor->position + FREE_SILENCE + SILENCE_PER_BYTE * bytes - audio->silence;
}

bool flac_fail_at_step_back(uint64_t position, struct failure *failure) {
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
        flac_fail_at_step_back(at.position, failure);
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
    const bool ok =
        search_past_damage(&frames->probe, &frames->chain,
                           LESSER(latest, flac_silence_limit(audio)), next, found, failure);
    source_end_hold(frames->chain.source, held);
    return ok;
}

bool flac_record_loss(struct flac_audio *audio, uint64_t end, struct failure *failure) {
    const uint64_t start = audio->frames.cursor.position;
    audio->input->facts.audio_left_behind = true;
    return health_add_loss(audio->health, (flacuda_damage){start, GREATER(start, end)}, failure);
}

bool flac_pass_obstacle(struct flac_audio *audio, uint64_t wanted, struct failure *failure) {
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
        if (!flac_record_loss(audio, count ? LESSER(end, count) : end, failure) ||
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
