// WAV, AIFF and CAF, in all their dialects.
#pragma once

#include "container/reader.h"

bool container_open(struct input *input, const struct chunk_file *file, struct failure *failure);
