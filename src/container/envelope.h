// An envelope is all that an uncompressed file holds besides its samples, and how it stores those.
#pragma once

#include "container/foreign_layout.h"

// The most zeros that may follow the samples: an AIFF's block, or part of a sample and padding.
enum { ENVELOPE_MAX_PADDING = 8192 };

// What is known of an uncompressed output, but for its length.
struct pcm_outline {
    struct audio_format format;
    flacuda_container container;
    bool names_speakers;
    uint32_t mask; // of those speakers
    bool raw_big_endian, raw_is_unsigned;
    const struct original *original; // the file to restore, whatever the above say; or NULL
};

// The file is `head`, the samples, `padding` zeros and `tail`.
struct envelope {
    struct view head, tail;
    size_t padding;
    struct value_layout layout;
    struct speakers speakers; // `order` has FLAC's channel for each of the file's; or is all zero
    const char *doubt;        // why a restored file may differ from its original; or NULL
    uint8_t room[128];        // for a head that is made anew
};

// Stores the header of a chunk whose body has this size. `name` has the dialect's `name_bytes`.
uint8_t *chunk_store_header(uint8_t *out, const struct dialect *dialect, const char *name,
                            uint64_t size);

// Completes an envelope whose `room` has chunks from the end of the file's own header up to `end`,
// where the samples start. `audio_bytes` may be FLACUDA_UNKNOWN_LENGTH. Returns the size of the
// outer chunk, or 0 if that is unknown.
uint64_t envelope_seal(struct envelope *envelope, const struct dialect *dialect, const uint8_t *end,
                       uint64_t audio_bytes);

static inline uint8_t *envelope_first_chunk(struct envelope *envelope,
                                            const struct dialect *dialect) {
    return envelope->room + chunk_header_bytes(dialect) + dialect->name_bytes;
}
