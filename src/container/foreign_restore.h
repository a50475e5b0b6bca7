// Lays out the file that a FLAC was made from. Its chunks come back exactly as they were kept.
#pragma once

#include "container/envelope.h"

// Fails unless the original had so many samples, or `samples` is FLACUDA_UNKNOWN_LENGTH. The
// envelope borrows the original's bytes.
bool foreign_make_envelope(struct envelope *envelope, const struct original *original,
                           uint64_t samples, struct failure *failure);
