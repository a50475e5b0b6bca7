// Foreign metadata: the chunks from which `flac -d` restores a WAV or an AIFF.
#pragma once

#include "container/container_state.h"

// Keeps the bytes from `start` to `end` as `flac --keep-foreign-metadata` does: in an APPLICATION
// block of their own.
bool foreign_keep(struct container *container, struct input *input, uint64_t start, uint64_t end,
                  struct failure *failure);
// Warns if `flac -d` could not restore the file byte for byte.
void foreign_check(const struct container *container, struct input *input);
