// How far the decoding of a FLAC input has come, and what it has met.
#pragma once

#include "container/reader.h"
#include "decode/reader.h"
#include "pcm/md5_tap.h"

struct flac_audio {
    struct input *input;
    struct flac_health *health;
    bool goes_past_damage;
    bool was_measured; // the whole has been decoded and judged once already
    bool is_in_engine;
    struct frame_reader frames;

    struct md5_tap md5;
    bool md5_is_shared; // the engine feeds it

    uint64_t lead;      // the samples that a pipe's frame numbers put before its first frame
    flacuda_damage gap; // the latest samples that were lost, which read as silence
    uint64_t silence;   // all that there has been
    uint64_t reached;   // the end of the latest read
    bool has_ended;     // no frame follows the cursor
    bool is_cut;
};

// The frames start where the input's facts say. Free it even after a failure.
bool flac_audio_init(struct flac_audio *audio, struct input *input, struct flac_health *health,
                     struct failure *failure);
void flac_audio_free(struct flac_audio *audio);

typedef bool flac_audio_check(struct flac_audio *audio, struct failure *failure);

// Runs a check on a second decoding of a file, from its start, which leaves the input's own
// decoding and health alone. `*end` is where it stopped.
bool flac_audio_passes_trial(struct input *input, flac_audio_check *check,
                             struct frame_cursor *end);
