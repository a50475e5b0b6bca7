// The bytes of a file or a pipe, addressed by offset.
#pragma once

#include <stdatomic.h>

#include "base/failure.h"
#include "base/view.h"

#define SOURCE_UNKNOWN_SIZE UINT64_MAX

// How far a reader looks past the audio that it hands out, to see tags at a pipe's end in time.
enum { LOOKAHEAD_BYTES = 64 * 1024 };
// How much further, where it has to learn whether some bytes are a tag or a chunk.
enum { MAX_HELD_BYTES = 65 << 20 };

struct source {
    int fd;
    bool seekable;
    uint64_t base; // where the input starts in the file
    uint64_t size; // a pipe's is unknown until a view has met its end
    const atomic_bool *cancelled;

    uint8_t *window; // holds `window_count` bytes from `window_start`
    uint64_t window_start;
    size_t window_count, window_capacity;
    uint64_t held; // see source_hold

    // Set by the first view that fails. From then on the input seems to have ended, so that parsers
    // need no error path of their own; whoever called them checks this.
    struct failure failure;
};

bool source_open(struct source *source, int fd, const atomic_bool *cancelled,
                 struct failure *failure);
// Frees the window. A file can still be read afterwards.
void source_release(struct source *source);

// `count` bytes, or all that are left. They last until a view that does not lie within this one;
// after such a view, a pipe's earlier bytes are gone, unless its end had been met.
struct view source_view(struct source *source, uint64_t offset, size_t count);
bool source_matches(struct source *source, uint64_t offset, const void *bytes, size_t count);
// Whether the input has every byte before `end`. On a pipe, this moves on to there.
bool source_reaches(struct source *source, uint64_t end);

// The end of the run of zeros at `offset`, or of its first `limit` bytes.
uint64_t source_skip_zeros(struct source *source, uint64_t offset, uint64_t limit);

// Lets views look ahead in a pipe and still come back to `offset`. More than MAX_HELD_BYTES ahead,
// they see nothing. Returns what source_end_hold needs.
uint64_t source_hold(struct source *source, uint64_t offset);
void source_end_hold(struct source *source, uint64_t previous);
// The first byte that can still be viewed.
uint64_t source_earliest(const struct source *source);

// Reads exactly `count` bytes of a file, from any thread.
bool source_read(const struct source *source, uint64_t offset, void *bytes, size_t count,
                 struct failure *failure);
