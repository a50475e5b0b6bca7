// Puts canonical PCM into a caller's array in host memory, as export.cu does on the device.
#pragma once

#include "pcm/device_clip.h"

// Where a caller's next sample goes. Interleaved samples use only the first pointer.
struct pcm_target {
    uint8_t *planes[FLAC_MAX_CHANNELS];
};

// `plane_stride` counts values, and matters only to a planar layout.
struct pcm_target pcm_target_at(const struct clip_layout *layout, void *array,
                                uint64_t plane_stride);
struct pcm_target pcm_target_after(const struct clip_layout *layout, struct pcm_target target,
                                   uint64_t samples);

void pcm_export(const struct clip_layout *layout, const uint8_t *pcm, size_t samples,
                struct pcm_target target);
void pcm_export_zeros(const struct clip_layout *layout, size_t samples, struct pcm_target target);
