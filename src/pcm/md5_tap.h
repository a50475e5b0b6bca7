// The tap that takes a stream's MD5.
#pragma once

#include "format/streaminfo.h"
#include "pcm/md5.h"
#include "pcm/tap.h"

struct md5_tap {
    struct tap tap;
    MD5_CTX state;
    uint64_t bytes;            // taken so far
    uint8_t digest[MD5_BYTES]; // once the tap has finished; it can then take more, and finish again
};

// Returns the tap.
struct tap *md5_tap_init(struct md5_tap *md5);
