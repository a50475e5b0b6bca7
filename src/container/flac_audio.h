// A FLAC input's samples: reads them through our decoder, deals with damage, and judges the whole.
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

// These two do the work of input_read and input_finish.
bool flac_audio_read(struct flac_audio *audio, uint64_t position, size_t samples, uint8_t *pcm,
                     size_t *got, struct failure *failure);
bool flac_audio_finish(struct flac_audio *audio, struct failure *failure);

// Decodes any frames that are left, and judges them all and what follows them.
bool flac_audio_check_to_end(struct flac_audio *audio, struct failure *failure);
