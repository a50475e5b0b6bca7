// A plan is everything that decides a stream's bytes: its format, and what the level and the
// settings come to for that format.
#pragma once

#include "base/failure.h"
#include "format/limits.h"

// Every field is a uint32_t, so that plans can be compared with memcmp.
struct plan {
    struct audio_format format;
    uint32_t min_block, max_block; // as in STREAMINFO: equal unless the block size varies
    uint32_t span;     // no frame crosses a multiple of this many samples, so segments start there
    uint32_t cpu_cost; // rough CPU time for a byte of PCM, in percent of the default level's
};

// Refuses settings that fit no format.
bool plan_check_settings(const flacuda_settings *settings, struct failure *failure);

// Refuses a format that FLAC cannot hold, and settings that do not fit this one.
bool plan_make(struct plan *plan, struct audio_format format, const flacuda_settings *settings,
               struct failure *failure);

// Why this format is outside the streamable subset whatever the settings, or NULL.
const char *plan_subset_exception(const struct plan *plan);

// The most frames, and the most bytes of frames, that so many samples can become.
uint64_t plan_max_frames(const struct plan *plan, uint64_t samples);
uint64_t plan_max_bytes(const struct plan *plan, uint64_t samples);
