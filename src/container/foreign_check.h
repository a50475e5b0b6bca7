// Whether `flac -d` could restore a file byte for byte from its foreign metadata.
//
// That decoder copies most chunks back, but writes the file's header, the format chunk and the
// header of the audio chunk anew. So the file must have those just as the decoder would write them.
#pragma once

#include "container/chunk_walk.h"

// Why the decoder would not give back the same file, or NULL. The container's reader says whether
// the decoder would write the same format chunk, and the same sizes in any chunk that only this
// container has.
const char *foreign_find_obstacle(const struct chunk_walk *walk, struct input *input,
                                  bool same_format, bool same_own_sizes);

// Tells the user of an obstacle, and keeps the input from being deleted.
void foreign_warn(struct input *input, const char *obstacle);
