// STREAMINFO, the first block of every FLAC stream (RFC 9639, section 8.2).
#pragma once

#include "format/limits.h"

enum { MD5_BYTES = 16, STREAMINFO_BYTES = 34 };

// A frame size, length or MD5 of zero stands for one that is not known.
struct streaminfo {
    struct audio_format format;
    uint32_t min_block, max_block;
    uint32_t smallest_frame, largest_frame; // in bytes
    uint64_t samples;
    uint8_t md5[MD5_BYTES];
};

struct streaminfo streaminfo_load(const uint8_t body[STREAMINFO_BYTES]);
void streaminfo_store(const struct streaminfo *info, uint8_t body[STREAMINFO_BYTES]);

bool streaminfo_has_md5(const struct streaminfo *info);
// Whether the two state one format, length and MD5.
bool streaminfo_same_audio(const struct streaminfo *a, const struct streaminfo *b);

// Refuses a length that a stream of these block sizes cannot count.
bool streaminfo_check_length(const struct streaminfo *info, uint64_t samples,
                             struct failure *failure);
