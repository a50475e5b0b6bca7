// Lets libsndfile read from a source.
#pragma once

#include <sndfile.h>

#include "os/source.h"

// The bytes that libsndfile sees as a file: `size` bytes of a source, from `start`.
struct sound_bytes {
    struct source *source;
    uint64_t start;
    sf_count_t size, position;
    struct failure failure; // set by a read that fails
};

// `bytes` must outlive the result.
SNDFILE *sound_open(struct sound_bytes *bytes, SF_INFO *info, struct failure *failure);

// False once a read has failed. Some of libsndfile's decoders go on as if it had not.
bool sound_check_reads(const struct sound_bytes *bytes, struct failure *failure);
