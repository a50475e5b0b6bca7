// A WAV's INFO tags: a list of small chunks, each with the text of one value.
#pragma once

#include "container/chunks.h"
#include "tags/tags.h"

// Reads the body of a LIST chunk whose type is INFO.
bool wav_info_read(struct tags *tags, const struct dialect *dialect, struct view body,
                   struct failure *failure);
