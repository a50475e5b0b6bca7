#include "container/flac_verdict.h"

#include "container/flac_damage.h"
#include "container/flac_frames.h"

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
        flac_record_loss(audio, count, failure);
    return false;
}

static bool md5_matches_the_rest(struct flac_audio *audio, struct failure *failure) {
    return flac_read_the_rest(audio, failure) && flac_judge_md5(audio) == MD5_MATCHES;
}

static bool md5_proves_the_whole(struct input *input) {
    return input->source.seekable && streaminfo_has_md5(&input->facts.flac.info) &&
           flac_audio_passes_trial(input, md5_matches_the_rest, &(struct frame_cursor){0});
}

void flac_judge_order(struct flac_audio *audio, enum md5_verdict md5, bool is_counted) {
    const uint64_t position = audio->frames.stepped_back;
    if (!position || audio->was_measured || audio->input->options.trust_frames ||
        audio->health->fault.status || md5 == MD5_MATCHES ||
        (md5 == MD5_IS_UNCHECKED && (is_counted || md5_proves_the_whole(audio->input))))
        return;
    struct failure fault;
    flac_fail_at_step_back(position, &fault);
    health_add_fault(audio->health, FLACUDA_HEALTH_DAMAGED, &fault);
    health_add_loss(audio->health, (flacuda_damage){position, position}, &audio->health->fault);
    audio->input->facts.audio_left_behind = true;
}

static bool judge_ending(struct flac_audio *audio, struct failure *failure) {
    struct input *input = audio->input;
    const struct flac_ending ending = {.offset = audio->frames.cursor.offset,
                                       .samples = audio->frames.cursor.position,
                                       .is_cut = audio->is_cut,
                                       .md5 = flac_judge_md5(audio)};
    flac_judge_order(audio, ending.md5, ending.samples == input->facts.flac.info.samples);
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

bool flac_judge(struct flac_audio *audio, struct failure *failure) {
    if (judge_ending(audio, failure))
        return true;
    if (failure->status == FLACUDA_ERROR_RESOURCES)
        return false;
    *failure = audio->health->fault;
    audio->input->facts.audio_left_behind |= flac_is_salvaged(audio);
    return flac_is_salvaged(audio);
}

bool flac_check_to_end(struct flac_audio *audio, struct failure *failure) {
    return flac_read_the_rest(audio, failure) && flac_judge(audio, failure);
}
