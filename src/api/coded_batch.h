// A caller's array of clips to decode, and their results.
#pragma once

#include "api/clip_input.h"
#include "api/first_failure.h"
#include "api/request.h"
#include "engine/stream.h"

struct coded_batch {
    struct stream_list list;
    struct request request;
    flacuda_coded_clip *clips;
    size_t count;
    struct first_failure first_failure;
};

// Marks every sound clip as pending, and fails the others. There is nothing to free.
bool coded_batch_init(struct coded_batch *batch, const flacuda_context *context,
                      flacuda_coded_clip *clips, size_t count, struct failure *failure);
// Sets `request`, and fails the clips that have no room for its layout. If the request itself is
// refused, so are all the clips.
bool coded_batch_ask(struct coded_batch *batch, const flacuda_format *format,
                     const flacuda_decode_settings *settings, struct failure *failure);

// The caller's own, and a copy whose `plane_stride` has its default.
flacuda_coded_clip *coded_batch_clip(const struct coded_batch *batch, size_t index);
flacuda_coded_clip coded_batch_copy_clip(const struct coded_batch *batch, size_t index);

// Opens a clip, and sets its format. Close `source` even after a failure.
bool coded_batch_open_input(struct coded_batch *batch, size_t index, struct clip_input *source,
                            struct failure *failure);

void coded_batch_pass_clip(struct coded_batch *batch, size_t index, uint64_t samples);
void coded_batch_fail_clip(struct coded_batch *batch, size_t index, const struct failure *failure);
// Whether a clip has not been decoded, and has an output that may be written.
bool coded_batch_owes_zeros(const struct coded_batch *batch, size_t index);

// If the run failed, so do the pending clips. Otherwise this fails as the first clip that did.
bool coded_batch_end(struct coded_batch *batch, bool ran, struct failure *failure);
