// The file that a FLAC was made from, as its foreign metadata describes it.
#pragma once

#include "container/chunks.h"
#include "container/foreign_extra.h"
#include "container/stored_format.h"

// All zero is safe to free.
struct original {
    const struct dialect *dialect; // NULL if there is no foreign metadata
    flacuda_container container;
    uint8_t *bytes; // the file without its samples, which go after the first `head_bytes`
    size_t count, head_bytes;
    struct stored_format stored;

    bool has_extra; // so `bytes` lacks nothing, not even padding
    struct foreign_extra extra;

    // What the chunks state. Each may be wrong, as it was in the original.
    uint64_t outer_size, audio_size;
    size_t audio_prefix_bytes; // of `audio_size`, before the samples
    uint64_t samples;          // these two are in AIFF only
    uint32_t block_bytes;
};

// Fails if the foreign metadata is damaged, or is for audio of another format.
bool original_read(struct original *original, const struct block_list *blocks,
                   struct audio_format format, struct failure *failure);
void original_free(struct original *original);

// Whether the original is a file of this container. WAV and AIFF stand for their relatives too.
bool original_is_of(const struct original *original, flacuda_container container);
// For messages.
const char *original_kind(const struct original *original);
