// Whether a FLAC input's frames are what its header counts, and what follows them.
#pragma once

#include "container/reader.h"
#include "decode/chain.h"

// Looks at a file's first and last frames without decoding them. If they agree with the header, it
// sets `frames_end` and `last_frame` in the facts, and returns true. Any frame may still be wrong.
bool flac_length_looks_right(struct input *input, const struct chain *chain);
// After that: whether the header states a length, and the last frame passes its CRC.
bool flac_last_frame_is_sound(struct input *input);

// The samples that the frames' numbers put before the first frame. A stream that was cut from a
// longer one has some, and is whole all the same unless its header counts them.
uint64_t flac_samples_before_start(const struct chain *chain);

// Whether a file's header counts them.
bool flac_lacks_its_start(const struct chain *chain);

// Whether there is nothing at `offset` but tags, padding or the end of the input.
bool flac_ends_cleanly(struct input *input, uint64_t offset);

// What a decoder found, once no whole frame was left.
struct flac_ending {
    uint64_t offset, samples; // after the last whole frame
    enum md5_verdict { MD5_IS_UNCHECKED, MD5_MATCHES, MD5_DIFFERS } md5;
    bool is_cut; // the input ends inside a frame
};

// Accepts a wrong count, with a warning, where the MD5 proves the audio and nothing has relied on
// `facts.samples`. Sets `*health` whether it succeeds or not.
bool flac_length_check(struct input *input, const struct flac_ending *ending,
                       flacuda_health *health, struct failure *failure);

// Reads the tags that follow the frames.
bool flac_read_trailer(struct input *input, uint64_t offset, struct failure *failure);
