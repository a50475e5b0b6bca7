// Whether a file that is being encoded could be restored byte for byte from its foreign metadata.
//
// `flacuda -d` is simply tried. `flac -d` copies most chunks back, but writes the file's header,
// the format chunk and the header of the audio chunk anew. So for flac, the file must have those
// just as it would write them.
#pragma once

#include "container/chunk_walk.h"

// Why flac would not give back the same file, or NULL. The container's reader says whether
// flac would write the same format chunk, and the same sizes in any chunk that only this
// container has.
const char *foreign_find_obstacle(const struct chunk_walk *walk, struct input *input,
                                  bool same_format, bool same_own_sizes);

// Call last, with the obstacle to flac or NULL. Adds whatever else it takes to restore the file. If
// either decoder could not, it warns, and keeps the input from being deleted.
bool foreign_complete(const struct chunk_walk *walk, struct input *input, const char *obstacle,
                      struct failure *failure);
