// Reads FLAC outputs back from the disk, to check what they hold.
#pragma once

#include "container/flac_writer.h"
#include "container/input.h"

// After this, reads of the file come from the disk and not from the cache.
bool sync_output(struct file file, struct failure *failure);

// Opens a FLAC file strictly: nothing in it is repaired.
struct input *open_flac(struct file file, const atomic_bool *cancelled, struct failure *failure);

// Decodes all of a FLAC input, which checks its CRCs, length and MD5. `*samples` must be 0,
// and counts the samples that were decoded.
bool decode_to_end(struct input *flac, const atomic_bool *cancelled, uint64_t *samples,
                   struct failure *failure);

bool fail_to_read_back(struct failure *failure);

// Syncs the file. Every byte must then be as it was verified, and the header must hold the
// writer's STREAMINFO and blocks.
bool sync_and_read_back(struct file file, const struct flac_writer *written,
                        const atomic_bool *cancelled, struct failure *failure);

// Whether the file at `path` is FLAC whose STREAMINFO has this format, length and MD5.
bool states_same_audio(const char *path, const struct streaminfo *info);
