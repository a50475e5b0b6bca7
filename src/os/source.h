// The bytes of a file or a pipe, addressed by offset. Memory counts as a file, and a callback as
// either.
#pragma once

#include <stdatomic.h>

#include "base/failure.h"
#include "base/view.h"
#include "os/file.h"
#include "os/status.h"

#define SOURCE_UNKNOWN_SIZE UINT64_MAX

// How far a reader looks past the audio that it hands out, to see tags at a pipe's end in time.
enum { LOOKAHEAD_BYTES = 64 * 1024 };
// How far a reader may look ahead to learn whether some bytes are a tag or a chunk.
enum { MAX_HELD_BYTES = 65 << 20 };

// Gives from 1 to `count` bytes at `offset`, or none at the end.
typedef bool source_callback(void *user, uint64_t offset, void *bytes, size_t count, size_t *got,
                             struct failure *failure);

struct source {
    // The bytes come from one of these three.
    struct file file;
    const uint8_t *memory;
    source_callback *callback;
    void *user;

    bool seekable;
    uint64_t base; // where the input starts in the file
    uint64_t size; // a pipe's is unknown until a view has met its end
    const atomic_bool *cancelled;

    uint8_t *window; // holds `window_count` bytes from `window_start`
    uint64_t window_start;
    size_t window_count, window_capacity;
    uint64_t held; // see source_hold

    // Set by the first view that fails. From then on the input seems to have ended, so that parsers
    // need no error path of their own. A parser's caller checks this field.
    struct failure failure;
};

bool source_open(struct source *source, struct file file, const atomic_bool *cancelled,
                 struct failure *failure);
// The same for a caller that has the file's status already.
struct source source_of_file(struct file file, const struct file_status *status,
                             const atomic_bool *cancelled);
struct source source_of_memory(const void *bytes, size_t count, const atomic_bool *cancelled);
// It is a pipe if `size` is SOURCE_UNKNOWN_SIZE. Only one thread at a time may use it in any way.
struct source source_of_callback(source_callback *callback, void *user, uint64_t size);
// Frees the window. A file can still be read afterwards.
void source_release(struct source *source);

// The `count` bytes at `offset`, or all that are left. They stay valid until a later view reaches
// outside this one. Such a view may also discard a pipe's earlier bytes, unless the pipe has ended.
struct view source_view(struct source *source, uint64_t offset, size_t count);
bool source_matches(struct source *source, uint64_t offset, const void *bytes, size_t count);
// Whether the input has every byte before `end`. A pipe is read up to there.
bool source_reaches(struct source *source, uint64_t end);

// The offset of the first byte from `offset` on that is not zero. It skips at most `limit` bytes.
uint64_t source_skip_zeros(struct source *source, uint64_t offset, uint64_t limit);

// Keeps a pipe's bytes from `offset` on, so that views can look ahead and come back. A view that
// ends more than MAX_HELD_BYTES ahead is empty. Returns the argument for source_end_hold.
uint64_t source_hold(struct source *source, uint64_t offset);
void source_end_hold(struct source *source, uint64_t previous);
// The first byte that can still be viewed.
uint64_t source_earliest(const struct source *source);

// Reads exactly `count` bytes of a file, from any thread.
bool source_read(const struct source *source, uint64_t offset, void *bytes, size_t count,
                 struct failure *failure);
// Copies the `count` bytes at `offset`, or all that are left. For a pipe this is a view; a file
// can be copied from any thread.
bool source_copy(struct source *source, uint64_t offset, void *bytes, size_t count, size_t *got,
                 struct failure *failure);
