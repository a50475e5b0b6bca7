#include "container/flac_audio.h"

#include "container/flac_length.h"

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

bool flac_audio_passes_trial(struct input *input, flac_audio_check *check,
                             struct frame_cursor *end) {
    struct flac_audio trial;
    struct flac_health health = {0};
    struct failure failure = {0};
    const bool passes =
        flac_audio_init(&trial, input, &health, &failure) && check(&trial, &failure);
    *end = trial.frames.cursor;
    flac_audio_free(&trial);
    health_free(&health);
    return passes;
}
