// A caller's array of clips, as a list of streams.
#pragma once

#include "api/first_failure.h"
#include "api/memory_stream.h"

struct batch {
    struct stream_list list;
    struct recipe recipe;
    flacuda_clip *clips;
    struct first_failure first_failure;
};

struct clip_stream {
    struct memory_stream memory;
    struct batch *batch;
    size_t index;
    flacuda_clip clip; // a copy, whose `plane_stride` is never 0
};

// Marks every clip as pending; running `list` then sets their results. There is nothing to free.
bool batch_init(struct batch *batch, const flacuda_format *format, const flacuda_settings *settings,
                flacuda_clip *clips, size_t count, struct failure *failure);

flacuda_clip *batch_clip(const struct batch *batch, size_t index);
// Copies a clip, and gives it a `plane_stride` if it has none.
bool batch_import_clip(const struct batch *batch, size_t index, flacuda_clip *clip,
                       struct failure *failure);
// Makes a stream of a pending clip, which reads host memory. Returns NULL if the clip has failed.
struct clip_stream *batch_open_clip(struct batch *batch, size_t index);
void batch_fail_clip(struct batch *batch, size_t index, const struct failure *failure);

// If the run failed, so do the pending clips. Otherwise this fails as the first clip that did.
bool batch_end(struct batch *batch, bool ran, struct failure *failure);
