// What the two uses of libsndfile share: reading other containers, and reading INFO tags.
#pragma once

#include <sndfile.h>

#include "input/tags.h"

// The bytes that libsndfile sees as a file: either memory, or a source from `start` to its end.
struct sound_bytes {
    const uint8_t *memory;
    struct source *source;
    uint64_t start;
    sf_count_t size, position;
    struct failure failure; // of a read
};

// `bytes` must outlive the result.
SNDFILE *sound_open(struct sound_bytes *bytes, SF_INFO *info, struct failure *failure);

// False once a read has failed. Some of libsndfile's decoders go on as if it had not.
bool sound_check_reads(const struct sound_bytes *bytes, struct failure *failure);

struct sound_string {
    int type; // one of libsndfile's SF_STR values
    const char *tag_name;
    const char *info_name; // the chunk that it reads this from in a WAV
};

enum { SOUND_STRINGS = 8 };
extern const struct sound_string sound_strings[SOUND_STRINGS];

bool sound_offer_strings(SNDFILE *file, struct tags *tags, struct failure *failure);
