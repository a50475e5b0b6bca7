// Reads the bodies of ID3v2's frames as tags and pictures.
#pragma once

#include "base/view.h"
#include "tags/tags.h"

// Reads one tag, which may be cut short anywhere after its header.
bool id3v2_read(struct tags *tags, struct view tag, struct failure *failure);
