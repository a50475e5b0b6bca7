// What the buffer, batch and streaming calls share: a track made from a caller's arguments.
#pragma once

#include "api/api.h"
#include "engine/track.h"
#include "pcm/arrays.h"

// A caller's format and settings, checked.
struct recipe {
    struct pcm_layout layout;
    flacuda_settings settings;
    struct plan plan;
};

bool recipe_import(struct recipe *recipe, const flacuda_format *format,
                   const flacuda_settings *settings, struct failure *failure);

struct memory_track {
    struct track track;
    struct block_list blocks;
    struct api_metadata metadata;
};

// Makes a seekable track with no callbacks yet. Free it even after a failure.
bool memory_track_init(struct memory_track *memory, const struct recipe *recipe,
                       const flacuda_metadata *metadata, uint64_t samples, struct failure *failure);
void memory_track_free(struct memory_track *memory);
