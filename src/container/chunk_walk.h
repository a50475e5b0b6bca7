// Walks the chunks of a WAV, an AIFF or a CAF, and hands each to that container's reader. In a
// pipe, the walk pauses at the audio, and goes on once the audio has been read.
#pragma once

#include "container/foreign_blocks.h"
#include "container/uncompressed.h"

// No format chunk has anything that matters past this.
enum { FORMAT_CHUNK_BYTES = 40 };

// What a container's reader does with its chunks. The walk itself deals with ID3 tags, and with
// chunks that are unknown, empty or filler.
struct chunk_handlers {
    size_t state_bytes; // of the reader's own struct, whose first member is a `struct chunk_walk`
    bool (*read_format)(struct input *input, struct view body, struct stored_format *stored,
                        struct failure *failure);
    // The audio chunk's body opens with a `prefix` of so many bytes, which are not samples.
    size_t audio_prefix_bytes;
    struct claim (*locate_audio)(struct input *input, const struct chunk *chunk,
                                 struct view prefix);
    // Reads a CHUNK_METADATA or a CHUNK_LIST, or else calls chunk_leave_behind.
    bool (*read_metadata)(struct input *input, const struct chunk *chunk, struct failure *failure);
    // Describes the audio in a chunk other than the audio chunk, or returns NULL. May be NULL.
    const char *(*describe_other_audio)(struct input *input, const struct chunk *chunk);
    // For a reader with checks of its own at the end of a pipe: calls chunk_walk_finish. May be
    // NULL.
    bool (*finish)(struct input *input, struct failure *failure);
};

struct chunk_walk {
    struct chunk_file file;
    const struct chunk_handlers *handlers;
    struct stored_format stored;
    struct uncompressed audio;
    struct chunk format_chunk, audio_chunk; // the role of each is CHUNK_UNKNOWN until it is met
    size_t chunk_count;
    bool repeats_chunk; // there is a second format chunk, or a second, empty audio chunk
    struct foreign_blocks foreign;
};

// Attaches a sample reader, and walks all of a file, or a pipe as far as its audio. Returns the
// input's state, or NULL. The format is then read, and the audio is ready for uncompressed_begin.
void *chunk_walk_open(struct input *input, const struct chunk_file *file,
                      const struct chunk_handlers *handlers, struct failure *failure);

// If this is a pipe whose audio has all been read, walks the rest of it and sets `*at_end`.
bool chunk_walk_finish(struct chunk_walk *walk, struct input *input, bool *at_end,
                       struct failure *failure);

// Views the whole body of a chunk of tags, and counts it against the limit on metadata. The view is
// empty if the input ends inside the chunk, which the walk goes on to report.
bool chunk_view_tags(struct input *input, const struct chunk *chunk, struct view *body,
                     struct failure *failure);

// Warns that the FLAC file will lack the chunk of this name. Returns true.
bool chunk_leave_behind(struct input *input, const char *name);
