// Gives a FLAC file new tags and pictures in place, and leaves it its own frames.
#pragma once

#include "container/flac_writer.h"
#include "files/conversion.h"

// Whether the file is to get new tags or pictures in place, and its own frames are smaller than
// those in the finished draft.
bool retag_is_better(const struct conversion *conversion, const struct flac_writer *flac);

// Fills the draft anew, with a new header and the input's frames.
bool retag(struct conversion *conversion, const struct flac_writer *flac, struct failure *failure);

// Syncs that draft, and decodes all of it from the disk.
bool retag_read_back(struct conversion *conversion, struct failure *failure);
