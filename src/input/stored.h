// Uncompressed samples, wherever they lie in a file or a pipe.
#pragma once

#include "input/description.h"
#include "input/extent.h"

// The most that an extent may hold after its last sample: padding, or part of a sample.
enum { MAX_SLACK_BYTES = 8192 };

struct stored_audio {
    struct extent extent;
    struct stored_layout layout;
    size_t sample_bytes;  // as stored
    uint64_t max_samples; // the rest of the extent is padding, if it is as the header claimed
    uint64_t next;        // a pipe's first byte that has not been read
};

// Settles the format and the length. The extent must have been begun.
bool stored_open(struct stored_audio *audio, struct input *input,
                 const struct description *description, struct failure *failure);
bool stored_read(struct stored_audio *audio, struct input *input, uint64_t position, size_t samples,
                 uint8_t *pcm, size_t *got, struct failure *failure);
// Sets `*at_end` if this is a pipe whose audio has all been read, so that what follows can be.
bool stored_finish(struct stored_audio *audio, struct input *input, bool *at_end,
                   struct failure *failure);
