// A FLAC input's own tags and pictures, which carry over as they are unless they break FLAC's
// rules.
#pragma once

#include "tags/tags.h"

// Mends `tags->blocks`: drops the tags that a second comment block repeats, and converts text that
// is not UTF-8 from the given character set. Text that does not convert keeps its bytes, with a
// warning. Sets `*was_converted` if any text changed.
bool flac_tags_mend(struct tags *tags, bool *was_converted, struct failure *failure);
