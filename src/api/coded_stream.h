// One clip of a batch to decode, as a stream.
#pragma once

#include "api/coded_batch.h"
#include "pcm/export.h"

struct coded_stream {
    struct stream stream;
    struct writer writer;
    struct coded_batch *batch;
    size_t index;
    flacuda_coded_clip clip; // from coded_batch_copy_clip
    struct clip_input source;
    struct clip_layout layout; // with this clip's format
};

// Makes a stream of a pending clip, which lacks only `writer.write`. Returns NULL if the clip has
// failed.
struct coded_stream *coded_stream_open(struct coded_batch *batch, size_t index);
// Has the back ends decode the stream. If that fails, it closes the stream and returns NULL.
struct stream *coded_stream_share(struct coded_stream *self);

// Where a clip's sample at `position` goes.
static inline struct pcm_target clip_target(const struct clip_layout *layout,
                                            const flacuda_coded_clip *clip, uint64_t position) {
    return pcm_target_after(layout, pcm_target_at(layout, clip->pcm, clip->plane_stride), position);
}

// Fills the rest of a clip's room in host memory with zeros.
static inline void clip_zero_from(const struct clip_layout *layout, const flacuda_coded_clip *clip,
                                  uint64_t position) {
    if (position < clip->capacity)
        pcm_export_zeros(layout, clip->capacity - position, clip_target(layout, clip, position));
}
