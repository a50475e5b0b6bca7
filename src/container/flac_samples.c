#include "container/flac_samples.h"

#include <string.h>

#include "container/flac_damage.h"
#include "container/flac_frames.h"
#include "container/flac_verdict.h"

// The length that the audio must reach now that its frames have ended, or FLACUDA_UNKNOWN_LENGTH.
// A salvage keeps even a count that nothing has relied on, unless the MD5 shows it to be wrong.
static uint64_t owed_length(struct flac_audio *audio) {
    const struct input *input = audio->input;
    const uint64_t count = input->facts.flac.info.samples;
    const bool keeps_count = input->facts.samples == FLACUDA_UNKNOWN_LENGTH &&
                             flac_is_salvaged(audio) && !input->options.trust_frames &&
                             count > audio->frames.cursor.position &&
                             flac_judge_md5(audio) != MD5_MATCHES;
    return keeps_count ? count : input->facts.samples;
}

static bool pad_to_length(struct flac_audio *audio, uint64_t length, struct failure *failure) {
    if (!flac_is_salvaged(audio) || length > flac_silence_limit(audio)) {
        *failure = audio->health->fault;
        return false;
    }
    audio->gap = (flacuda_damage){audio->frames.cursor.position, length};
    return true;
}

bool flac_samples_read(struct flac_audio *audio, uint64_t position, size_t samples, uint8_t *pcm,
                       size_t *got, struct failure *failure) {
    const size_t sample_bytes = SAMPLE_BYTES(audio->input->facts.format);
    bool ok = flac_read_frames(audio, position, samples, pcm, got, failure);
    const uint64_t length = ok && *got < samples ? owed_length(audio) : FLACUDA_UNKNOWN_LENGTH;
    // Short of that length, the check finds a fault.
    if (length != FLACUDA_UNKNOWN_LENGTH && audio->reached < length) {
        const size_t silence = (size_t)LESSER(samples - *got, length - audio->reached);
        ok = flac_judge(audio, failure) && pad_to_length(audio, length, failure);
        memset(pcm + *got * sample_bytes, 0, silence * sample_bytes);
        *got += silence;
        audio->reached += silence;
    }
    // Hundreds of inputs may be open in the engine, and each needs its own decoder but seldom.
    if (audio->is_in_engine)
        frame_reader_rest(&audio->frames);
    return ok;
}

bool flac_samples_finish(struct flac_audio *audio, struct failure *failure) {
    const uint64_t length = audio->input->facts.samples;
    uint8_t next[FLAC_MAX_CHANNELS * sizeof(int32_t)];
    size_t more = audio->reached < length;
    if (length == FLACUDA_UNKNOWN_LENGTH &&
        !flac_read_frames(audio, audio->reached, 1, next, &more, failure))
        return false;
    if (!more && (flac_is_hashed_to(audio, audio->reached) || !audio->was_measured ||
                  !streaminfo_has_md5(&audio->input->facts.flac.info)))
        return flac_check_to_end(audio, failure);
    // Only a part was read.
    flac_judge_order(audio, MD5_IS_UNCHECKED, false);
    *failure = audio->health->fault;
    return !failure->status || flac_is_salvaged(audio);
}
