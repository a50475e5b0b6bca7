// Lays out AIFF and AIFF-C files. They have the same bytes as flac's, but for a chunk that names
// the speakers where those are not the ones that FLAC implies.
#pragma once

#include "container/envelope.h"

// Fails if the file would pass 4 GiB. An unknown length is stated as 0.
bool aiff_make_envelope(struct envelope *envelope, const struct pcm_outline *outline,
                        uint64_t samples, struct failure *failure);
