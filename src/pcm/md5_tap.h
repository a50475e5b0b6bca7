// The tap that takes a stream's MD5.
#pragma once

#include "pcm/md5.h"
#include "pcm/tap.h"

struct md5_tap {
    struct tap tap;
    struct md5 state;
    uint8_t digest[MD5_BYTES]; // once the tap has finished; it can then take more, and finish again
};

// Returns the tap.
struct tap *md5_tap_init(struct md5_tap *md5);
