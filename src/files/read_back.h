// Reads FLAC outputs back from the disk: the last check before an input is given up.
#pragma once

#include "container/input.h"
#include "engine/track.h"

// After this, reads of the file come from the disk and not from the cache.
bool sync_for_reading(int fd, struct failure *failure);

// Opens a FLAC file strictly: nothing in it is repaired.
struct input *open_flac(int fd, const atomic_bool *cancelled, struct failure *failure);

// Decodes all of a FLAC input, which checks its CRCs, length and MD5. Counts on in `*samples`.
bool decode_to_end(struct input *flac, const atomic_bool *cancelled, uint64_t *samples,
                   struct failure *failure);

// Whether a FLAC file ends with a sound frame that holds its last sample. It decodes nothing.
bool ends_with_last_frame(int fd, const struct input_facts *facts);

bool fail_to_read_back(struct failure *failure);

// Syncs the file. Every byte must then be as it was verified, and its header must say what the
// track asked for.
bool sync_and_read_back(int fd, const struct track *track, const struct track_summary *summary,
                        const atomic_bool *cancelled, struct failure *failure);

// Whether the file at `path` is FLAC whose STREAMINFO has the summary's format, length and MD5.
bool states_same_audio(const char *path, const struct track_summary *summary);
