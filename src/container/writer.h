// A writer turns a stream's segments into one output format. Embed it in a larger struct.
#pragma once

#include "base/failure.h"
#include "pcm/segment.h"

struct writer {
    bool in_any_order; // `write` may be given several segments at once
    // Takes the segments in order, and returns where each belongs in the output. The engine's lock
    // is held meanwhile, so it must be quick. May be NULL.
    uint64_t (*place)(struct writer *writer, const struct segment *segment);
    bool (*write)(struct writer *writer, const struct segment *segment, uint64_t offset,
                  struct failure *failure);
    // Called after the last write, once the stream's taps have finished. May be NULL.
    bool (*finish)(struct writer *writer, struct failure *failure);
};

// Where a writer puts its bytes: a file, a buffer or a caller's callbacks.
struct sink {
    bool (*write)(void *user, uint64_t offset, const void *bytes, size_t count,
                  struct failure *failure);
    void *user;
    bool seekable;     // otherwise each write starts where the last one ended
    bool in_any_order; // several threads may write at once
    // Moves the `count` bytes that end the output, so that it ends with them again. May be NULL.
    bool (*move_end)(void *user, uint64_t from, uint64_t to, uint64_t count,
                     struct failure *failure);
};
