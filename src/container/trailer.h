// Reads the trailer, which is all that follows the audio. Its parts are chunks, tags and padding,
// in any order. Anything else may be more audio, and is refused.
#pragma once

#include "container/chunks.h"
#include "container/reader.h"

// More zeros than this after the audio are more likely silence than padding.
enum { MAX_PADDING_BYTES = 4096 };

struct trailer {
    const struct chunk_file *file; // NULL where the container has no chunks
    uint64_t offset;               // of the next part
    uint64_t padded_end;           // zeros up to here belong to the container
    size_t sample_bytes;           // 0 where the audio is compressed
    bool adjoins_audio;            // only zeros lie between the audio and `offset`
    size_t part_count;
};

// Whether the input ends at `offset`, or has a chunk, a tag or another file there.
bool trailer_begins_at(struct input *input, const struct chunk_file *file, uint64_t offset);

// Where the next part starts after a chunk that ends at `end`, and should have `padding`.
uint64_t trailer_after_chunk(struct input *input, const struct chunk_file *file, uint64_t end,
                             size_t padding);

// Reads on to the next chunk, and leaves the caller to move `trailer->offset` past it. At the end
// of the input, `chunk->body` is 0.
bool trailer_find_chunk(struct trailer *trailer, struct input *input, struct chunk *chunk,
                        struct failure *failure);
// Reads all of a trailer that can have no chunks.
bool trailer_read(struct trailer trailer, struct input *input, struct failure *failure);

// These fail, unless the options say to leave out everything from `offset` on. `what` describes
// the audio that lies there.
bool trailer_refuse_audio(struct input *input, uint64_t offset, const char *what,
                          struct failure *failure);
bool trailer_refuse_unknown(struct input *input, uint64_t offset, bool may_be_samples,
                            struct failure *failure);
