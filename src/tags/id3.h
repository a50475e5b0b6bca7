// ID3 tags of any version.
#pragma once

#include "base/view.h"
#include "tags/tags.h"

// Reads the tags that follow each other in `bytes`.
bool id3_read(struct tags *tags, struct view bytes, struct failure *failure);
