// The subframes of frame_writer.h.
#pragma once

#include "bit_sink.h"

// Codes `count` samples of `depth` bits in a way that the dice choose.
void put_subframe(struct bit_sink *sink, uint64_t *dice, const int64_t *samples, uint32_t count,
                  uint32_t depth);
