// Decides where the audio in a chunk ends. Headers are often wrong about it: a writer to a pipe
// cannot know, a recorder may stop before it updates them, and 32-bit sizes wrap at 4 GiB.
#pragma once

#include "input/reader.h"

// A recorder that stops early leaves at least a buffer of samples. Fewer stray bytes are debris.
enum { MIN_UNCOUNTED_BYTES = 1024 };

enum extent_state {
    EXTENT_CLAIMED, // `end` is the header's word, which what follows it has yet to bear out
    EXTENT_OPEN,    // the audio runs on from `end` to the tags that close the input, if any
    EXTENT_TO_END,  // the audio runs to the very end of the input
    EXTENT_FINAL,
};

struct extent {
    enum extent_state state;
    uint64_t start, end;
    const struct chunk_file *file; // NULL for raw PCM
    struct chunk chunk;
    bool was_claimed;  // `end` is where the header said
    size_t echo_bytes; // of a copy of the header that closes the input
};

// Takes a first view of the audio that starts at `start` in `chunk`.
void extent_begin(struct extent *extent, struct input *input, const struct chunk_file *file,
                  const struct chunk *chunk, uint64_t start);

// Brings the extent up to date for a read of `count` bytes at `offset`. Afterwards either all of
// them are audio, or the extent is final. A file's is final after any call.
bool extent_advance(struct extent *extent, struct input *input, uint64_t offset, size_t count,
                    struct failure *failure);

// Where the chunks or tags after a final extent start.
uint64_t extent_successor(const struct extent *extent);
