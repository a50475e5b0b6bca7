// A caller's array of clips, as a list of tracks.
#pragma once

#include <pthread.h>

#include "core/memory_track.h"

struct batch {
    struct track_list list;
    struct recipe recipe;
    flacuda_clip *clips;
    // Every track's `read`. It starts as one that reads host memory.
    bool (*read)(struct track *track, uint64_t position, size_t samples, uint8_t *pcm, size_t *got,
                 struct failure *failure);

    pthread_mutex_t lock;
    size_t first_failed; // the count of clips, while none has
    struct failure first_failure;
};

struct clip_track {
    struct memory_track memory;
    struct batch *batch;
    size_t index;
    flacuda_clip clip; // a copy, whose `plane_stride` is never 0
};

// There is nothing to free.
bool batch_init(struct batch *batch, const flacuda_format *format, const flacuda_settings *settings,
                flacuda_clip *clips, size_t count, struct failure *failure);

// Sets every clip's results. Fails as the run did, or else as the first clip that did.
bool batch_run(flacuda_context *context, struct batch *batch, struct failure *failure);
