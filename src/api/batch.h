// A caller's array of clips, as a list of tracks.
#pragma once

#include "api/memory_track.h"
#include "os/lock.h"

struct batch {
    struct track_list list;
    struct recipe recipe;
    flacuda_clip *clips;
    // Every track's `read`. It starts as one that reads host memory.
    bool (*read)(struct track *track, uint64_t position, size_t samples, uint8_t *pcm, size_t *got,
                 struct failure *failure);

    struct lock lock;
    size_t first_failed; // the count of clips, while none has
    struct failure first_failure;
};

struct clip_track {
    struct memory_track memory;
    struct batch *batch;
    size_t index;
    flacuda_clip clip; // a copy, whose `plane_stride` is never 0
};

// The status of a clip that has yet to succeed or fail. No call ends with it.
#define CLIP_PENDING ((flacuda_status)-1)

// Marks every clip as pending; running `list` then sets their results. There is nothing to free.
bool batch_init(struct batch *batch, const flacuda_format *format, const flacuda_settings *settings,
                flacuda_clip *clips, size_t count, struct failure *failure);

flacuda_clip *batch_clip(const struct batch *batch, size_t index);
void batch_fail_clip(struct batch *batch, size_t index, const struct failure *failure);

// If the run failed, so do the pending clips. Otherwise this fails as the first clip that did.
bool batch_end(struct batch *batch, bool ran, struct failure *failure);
