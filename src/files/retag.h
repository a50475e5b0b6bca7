// Gives a FLAC file a new header in place, and leaves it its own frames.
#pragma once

#include "container/flac_writer.h"
#include "files/conversion.h"

// Whether a FLAC input's sample count is wrong, or the run asks for tags, pictures, padding or seek
// points other than those that it has.
bool header_must_change(const struct conversion *conversion);

// Whether the file is to get a new header in place, and its own frames are smaller than those in
// the finished draft. New seek points need the new frames, whose places are known. Ogg always
// gets the new frames.
bool retag_is_better(const struct conversion *conversion, const struct flac_writer *flac);

// Fills the draft anew, with a new header and the input's frames.
bool retag(struct conversion *conversion, const struct flac_writer *flac, struct failure *failure);

// Syncs that draft, and decodes all of it from the disk.
bool retag_read_back(struct conversion *conversion, struct failure *failure);
