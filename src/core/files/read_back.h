// The last check before an input is given up. Verification has covered the frames; this covers
// what surrounds them.
#pragma once

#include "core/track.h"

// Syncs the file, then reads its header from the disk and compares it with what the track asked
// for. It shares no code with the header's writer, so that it can catch that code's mistakes.
bool sync_and_read_back(int fd, const struct track *track, const struct track_summary *summary,
                        struct failure *failure);

// Whether the file at `path` is FLAC whose STREAMINFO has the track's format, length and MD5.
bool holds_same_audio(const char *path, const struct track *track,
                      const struct track_summary *summary);
