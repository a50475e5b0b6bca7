// The syntax that WAV, AIFF and CAF share: a header, then chunks that each have a name and a size.
#pragma once

#include "container/input_limits.h"
#include "os/source.h"

enum chunk_role {
    CHUNK_UNKNOWN,
    CHUNK_FORMAT,
    CHUNK_AUDIO,
    CHUNK_ID3,
    CHUNK_FILLER,   // padding, or figures that can be worked out from the audio
    CHUNK_LIST,     // RIFF's list of smaller chunks, whose body opens with the list's type
    CHUNK_METADATA, // any other chunk that the container defines
};

struct known_chunk {
    const char *name;
    enum chunk_role role;
};

// One container's version of the syntax.
struct dialect {
    const char *magic, *form; // the name of the outer chunk, and the first bytes of its body
    uint8_t name_bytes, size_bytes, alignment;
    bool big_endian;
    bool size_counts_header;
    bool padding_is_optional;
    const struct known_chunk *known_chunks; // ends with a NULL name
    const char *foreign_id; // marks its chunks when they are kept in FLAC; NULL if they cannot be
};

struct chunk {
    char name[5]; // safe to print
    enum chunk_role role;
    bool has_legal_name;
    uint64_t start, body; // the offsets of the header and of what follows it
    uint64_t size;        // of the body, without padding
};

struct chunk_file {
    struct source *source;
    const struct dialect *dialect;
    uint64_t start, first_chunk;
    uint64_t end; // as the header states it; 0 if it does not
};

// Looks for the outer chunk of one of these dialects at `start`. False if there is none.
bool chunk_file_open(struct chunk_file *file, struct source *source, uint64_t start,
                     const struct dialect *dialects, size_t dialect_count);

static inline size_t chunk_header_bytes(const struct dialect *dialect) {
    return (size_t)dialect->name_bytes + dialect->size_bytes;
}

// An integer in the dialect's byte order.
uint64_t dialect_load(const struct dialect *dialect, const uint8_t *bytes, size_t count);

// Reads all but the role from the header at the front of `view`, which lies at the offset `start`.
// False if the view is too short.
bool chunk_parse(const struct dialect *dialect, struct view view, uint64_t start,
                 struct chunk *chunk);

// Reads the header at `start`. False if the bytes there do not look like a chunk.
bool chunk_at(const struct chunk_file *file, uint64_t start, struct chunk *chunk);

bool chunk_is(const struct chunk *chunk, const char *name);
// The first `limit` bytes of the body, or as many as the chunk and the input have.
struct view chunk_view(struct source *source, const struct chunk *chunk, size_t limit);

// The padding that belongs after a body of this size.
size_t chunk_padding(const struct dialect *dialect, uint64_t size);
// Where the next chunk starts after one that ends at `end`: after the padding, unless the file
// lacks that.
uint64_t chunk_successor(const struct chunk_file *file, uint64_t end, size_t padding);

// Whether this is one of the sizes that programs write when they cannot know the true one.
bool size_is_placeholder(uint64_t size);

// Copies a four-byte name from a file, with '?' for each byte that is not safe to print.
void printable_name(char name[5], const void *bytes);
