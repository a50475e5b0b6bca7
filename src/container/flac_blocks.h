// A FLAC input's metadata blocks, which are copied as they are.
#pragma once

#include "container/reader.h"

// Reads the blocks at `*offset` into the input's facts, and moves `*offset` on to the first frame.
// If the input ends inside a block, `*offset` is left at that block's end.
bool flac_blocks_read(struct input *input, uint64_t *offset, struct failure *failure);
