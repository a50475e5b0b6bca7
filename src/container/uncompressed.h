// Reads uncompressed samples, wherever they lie in a file or a pipe.
#pragma once

#include "container/extent.h"

// The most that an extent may hold after its last sample: padding, or part of a sample.
enum { MAX_SLACK_BYTES = 8192 };

struct uncompressed {
    struct extent extent;
    struct value_layout layout;
    uint64_t max_samples; // what follows these is padding, if the extent ends as the header claimed
    uint64_t next;        // a pipe's first byte that has not been read
};

// Settles the format and the length. The extent must have been begun.
bool uncompressed_begin(struct uncompressed *audio, struct input *input,
                        const struct stored_format *stored, struct failure *failure);
bool uncompressed_read(struct uncompressed *audio, struct input *input, uint64_t position,
                       size_t samples, uint8_t *pcm, size_t *got, struct failure *failure);
// Sets `*at_end` if this is a pipe whose audio has all been read, so that its trailer is next.
bool uncompressed_finish(struct uncompressed *audio, struct input *input, bool *at_end,
                         struct failure *failure);
// Skips the rest of a pipe's audio.
bool uncompressed_skip_rest(struct uncompressed *audio, struct input *input,
                            struct failure *failure);

// Attaches a sample reader for a header that is followed by its audio, and then by nothing but
// tags. Without a claim, all of the input is audio.
bool uncompressed_open(struct input *input, const struct stored_format *stored,
                       const struct claim *claim, struct failure *failure);
