// FLAC files, whose frames libFLAC decodes.
#pragma once

#include "container/reader.h"

bool flac_open(struct input *input, uint64_t start, struct failure *failure);
