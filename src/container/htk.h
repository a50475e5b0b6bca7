// The waveform files of the HTK speech toolkit.
#pragma once

#include "container/reader.h"

bool htk_begins_at(struct source *source, uint64_t start);
bool htk_open(struct input *input, uint64_t start, struct failure *failure);
