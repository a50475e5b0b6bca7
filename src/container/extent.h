// Decides where the audio ends. Headers are often wrong about it: a writer to a pipe cannot know, a
// recorder may stop before it updates them, and 32-bit sizes wrap at 4 GiB.
#pragma once

#include "container/description.h"
#include "container/trailer.h"
#include "container/trailer_search.h"

// What a header says about the place of its audio.
struct claim {
    const struct chunk_file *file; // NULL where the container has no chunks
    uint64_t start, end;
    bool is_placeholder; // `end` stands for an unknown size
    bool may_wrap;       // the size has 32 bits
    size_t padding;      // that belongs after `end`
    // SoX, unable to rewrite a header in a pipe, writes it again before the audio and after it.
    // This is the header's size, in the formats where it does.
    size_t echo_bytes;
};

enum extent_state {
    EXTENT_CLAIMED, // `end` is the header's word, which what follows it has yet to bear out
    EXTENT_OPEN,    // the audio runs on from `end` to the input's trailer, if it has one
    EXTENT_WRAPPED, // the same, provided that this is a multiple of 4 GiB past `end`
    EXTENT_TO_END,  // the audio runs to the very end of the input
    EXTENT_FINAL,
};

struct extent {
    enum extent_state state;
    uint64_t start, end;
    uint64_t successor; // where the trailer of a final extent starts
    bool was_claimed;   // `end` is where the header said
    struct claim claim;
    uint32_t channels;   // 0 while the format is unknown, as is the next
    size_t sample_bytes; // as stored
    struct trailer_search search;
};

// The claim of a header that states `bytes` of audio, or one that states no size.
struct claim claim_bytes(uint64_t start, uint64_t bytes);
#define NO_STATED_SIZE HUGE_SIZE

// A WAV's format may come before its audio or after it.
void extent_describe(struct extent *extent, const struct description *description);
// Takes a first view of the audio.
void extent_begin(struct extent *extent, struct input *input, struct claim claim);

// Brings the extent up to date for a read of `count` bytes at `offset`. Afterwards either all of
// them are audio, or the extent is final. A file's is final after any call.
bool extent_advance(struct extent *extent, struct input *input, uint64_t offset, size_t count,
                    struct failure *failure);

// What follows a final extent.
struct trailer extent_trailer(const struct extent *extent);
