// Decides where the audio ends. Headers are often wrong about it: a program that writes to a pipe
// cannot know, a recorder may stop before it updates them, and 32-bit sizes wrap at 4 GiB.
#pragma once

#include "container/stored_format.h"
#include "container/trailer.h"
#include "container/trailer_search.h"

// What a header says about the place of its audio.
struct claim {
    const struct chunk_file *file; // NULL where the container has no chunks
    uint64_t start, end;
    bool is_placeholder; // `end` stands for an unknown size
    bool may_wrap;       // the size has 32 bits
    size_t padding;      // bytes that belong after `end`
    // SoX cannot rewrite a header in a pipe, so in some containers it writes the header again
    // before the audio and after it. In those, this is the header's size; in the others, 0.
    size_t echo_bytes;
};

enum extent_state {
    EXTENT_CLAIMED, // `end` is where the header says, and what follows there is not yet seen
    EXTENT_OPEN,    // the audio goes on from `end` to the input's trailer, if it has one
    EXTENT_WRAPPED, // the same, but the trailer must lie a multiple of 4 GiB past `end`
    EXTENT_TO_END,  // the audio goes on to the very end of the input, which has no header
    EXTENT_FINAL,   // `end` is certain
};

// Where the audio lies in the input.
struct extent {
    enum extent_state state;
    uint64_t start, end;
    uint64_t successor; // where the trailer of a final extent starts
    bool was_claimed;   // `end` is where the header said
    struct claim claim;
    uint32_t channels;   // 0 while the format is unknown
    size_t sample_bytes; // as stored; 0 while the format is unknown
    struct trailer_search search;
};

// The claim of a header that states `bytes` of audio, which may be NO_STATED_SIZE.
struct claim claim_bytes(uint64_t start, uint64_t bytes);
#define NO_STATED_SIZE HUGE_SIZE
// The claim of an audio chunk whose samples begin at `start`.
struct claim claim_chunk(const struct chunk_file *file, const struct chunk *chunk, uint64_t start);

// May be called before extent_begin or after it, since a format chunk may follow the audio.
void extent_set_format(struct extent *extent, const struct stored_format *stored);
// Starts from the header's claim.
void extent_begin(struct extent *extent, struct input *input, struct claim claim);

// Brings the extent up to date for a read of `count` bytes at `offset`. Afterwards either all of
// them are audio, or the extent is final. For a file, any call makes it final.
bool extent_advance(struct extent *extent, struct input *input, uint64_t offset, size_t count,
                    struct failure *failure);

// The trailer that follows a final extent.
struct trailer extent_trailer(const struct extent *extent);
