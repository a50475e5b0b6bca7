// The arrays of samples that callers of the library hold: their layout, and their way to canonical
// PCM.
#pragma once

#include <string.h>

#include "base/failure.h"
#include "base/portable.h"
#include "format/limits.h"

struct pcm_layout {
    struct audio_format format;
    unsigned value_bytes; // of the caller's type
    bool is_float, planar, clip;
    uint32_t channel_mask;
};

// Checks the sample type, and that it holds the depth, which may be 0.
bool pcm_layout_import_type(struct pcm_layout *layout, const flacuda_format *theirs,
                            struct failure *failure);
// The same for encoding, which needs a depth. The encoder's plan checks the rate and the channels.
bool pcm_layout_import(struct pcm_layout *layout, const flacuda_format *theirs,
                       struct failure *failure);

// Whether the caller's bytes need neither converting nor checking.
bool pcm_layout_is_canonical(const struct pcm_layout *layout);

// A caller's samples. Interleaved samples use only the first pointer.
struct pcm_source {
    const uint8_t *planes[FLAC_MAX_CHANNELS];
    uint64_t position; // of the first sample, in its stream
};

// `plane_stride` counts values, and matters only to a planar layout.
struct pcm_source pcm_source_at(const struct pcm_layout *layout, const void *pcm,
                                uint64_t plane_stride, uint64_t position);

// Converts `samples` samples from `position` in the stream. Refuses a value that does not fit.
bool pcm_convert(const struct pcm_layout *layout, const struct pcm_source *source,
                 uint64_t position, size_t samples, uint8_t *pcm, struct failure *failure);
