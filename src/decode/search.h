// Finds a frame without following the chain from its start: to seek, or to go on after damage.
#pragma once

#include "decode/probe.h"

// Moves `*cursor`, a true place at or before the sample `target`, closer to it if that can be done
// with certainty. The chain's `end` must be known.
bool search_position(struct probe *probe, const struct chain *chain, uint64_t target,
                     struct frame_cursor *cursor, struct failure *failure);

// Finds the first sound frame from `*cursor` on that is numbered no earlier, and that starts by the
// sample `latest`. `*cursor` moves there, if `*found`. The work is kept in proportion to the bytes
// passed, so where false headers abound a true one may be missed.
bool search_past_damage(struct probe *probe, const struct chain *chain, uint64_t latest,
                        struct frame_cursor *cursor, bool *found, struct failure *failure);
