// The chunk that names the speakers of an AIFF or a CAF, wherever in the input it lies.
#pragma once

#include "container/apple_layout.h"
#include "container/uncompressed.h"

// The chunk may come before the format, so its body is kept until the number of channels is known.
struct speaker_chunk {
    uint8_t bytes[APPLE_LAYOUT_MAX_BYTES];
    size_t count;            // 0 if no such chunk has been met
    bool is_not_from_ffmpeg; // the file names another program as its writer
};

bool speaker_chunk_read(struct speaker_chunk *kept, struct input *input, const struct chunk *chunk,
                        struct failure *failure);
// Sets the input's speakers. Without a chunk, they are those that FLAC implies.
bool speaker_chunk_apply(const struct speaker_chunk *kept, struct input *input,
                         struct failure *failure);

// Even a part of the audio needs the right speakers. So if the chunk may yet follow in a pipe, this
// skips any audio that was not read, to let the walk reach the chunk.
bool speaker_chunk_await(const struct speaker_chunk *kept, struct uncompressed *audio,
                         struct input *input, struct failure *failure);
// Fails if a chunk after a pipe's audio names other speakers than those that were applied.
bool speaker_chunk_check_late(const struct speaker_chunk *kept, struct input *input,
                              struct failure *failure);
