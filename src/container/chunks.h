// WAV, RIFX, RF64, Wave64, AIFF, AIFF-C and CAF are one structure in several dialects: a header,
// then chunks that each have a name and a size.
#pragma once

#include "container/source.h"

// No size is taken as more than this, so that sums of offsets and sizes cannot overflow.
#define HUGE_SIZE (UINT64_C(1) << 62)

enum dialect_kind { WAV, RIFX, RF64, WAVE64, AIFF, AIFC, CAF };

struct dialect {
    enum dialect_kind kind;
    const char *magic, *form; // the name of the outer chunk, and the first bytes of its body
    uint8_t name_bytes, size_bytes, alignment;
    bool big_endian;
    bool size_counts_header;
};

enum chunk_role {
    CHUNK_UNKNOWN,
    CHUNK_FORMAT,
    CHUNK_AUDIO,
    CHUNK_LONG_SIZES, // RF64's 64-bit sizes
    CHUNK_PACKETS,    // CAF's table of compressed packets
    CHUNK_SPEAKERS,
    CHUNK_ID3,
    CHUNK_LIST,
    CHUNK_STRINGS, // CAF's tags
    CHUNK_TEXT,    // its whole body is the value of one tag
    CHUNK_FILLER,  // nothing that the audio itself does not tell
    CHUNK_OTHER,   // metadata that FLAC has no place for
};

struct chunk {
    char name[5];
    enum chunk_role role;
    const char *tag_name; // of a CHUNK_TEXT
    bool has_legal_name;
    uint64_t start, body, size;
};

struct chunk_file {
    struct source *source;
    const struct dialect *dialect;
    uint64_t start, first_chunk;
    uint64_t end; // as the header states it; 0 if it does not
};

// False if no dialect's header is at `start`.
bool chunk_file_open(struct chunk_file *file, struct source *source, uint64_t start);

static inline bool dialect_is_aiff(const struct dialect *dialect) {
    return dialect->kind == AIFF || dialect->kind == AIFC;
}

static inline size_t chunk_header_bytes(const struct dialect *dialect) {
    return (size_t)dialect->name_bytes + dialect->size_bytes;
}

// An integer in the dialect's byte order.
uint64_t dialect_load(const struct dialect *dialect, const uint8_t *bytes, size_t count);

// Reads the header at the front of `view`, which lies at `start`. False if the view is too short.
bool chunk_parse(const struct dialect *dialect, struct view view, uint64_t start,
                 struct chunk *chunk);

// Reads the header at `start`. False if the bytes there do not look like a chunk.
bool chunk_at(const struct chunk_file *file, uint64_t start, struct chunk *chunk);

// The padding that belongs after a body of this size.
size_t chunk_padding(const struct dialect *dialect, uint64_t size);
// Where the chunk after one that ends at `end` starts: after the padding, unless the writer left
// that out.
uint64_t chunk_successor(const struct chunk_file *file, uint64_t end, size_t padding);

// The names that have a role in some dialect, and then NULL.
const char *chunk_known_name(size_t index);

// Whether this is one of the sizes that programs write when they cannot know the true one.
bool size_is_placeholder(uint64_t size);
