// A tap sees all of a stream's PCM in order, and works something out from it. Embed it in a
// larger struct.
#pragma once

#include "base/failure.h"
#include "base/view.h"

enum { MAX_TAPS_AT_ONCE = 16 };

struct tap {
    // Takes the next canonical PCM of several streams at once: MD5 does them all in the time of
    // one. It is NULL for a tap that reads the PCM where it lies on the GPU.
    void (*take)(struct tap *const *taps, const struct view *pcm, unsigned count);
    // Called after the last sample. A tap on the GPU waits for its result here.
    bool (*finish)(struct tap *tap, struct failure *failure);
    struct tap *next; // the stream's next tap
    // It is slow, and gains nothing from company. Such a tap comes last, and takes each stream's
    // PCM in a task of its own.
    bool needs_own_thread;
};
