// The speakers of a WAV, an AIFF or a CAF, wherever the chunk that names them lies.
#pragma once

#include "container/container_state.h"

// Holds Apple's layout until the number of channels is known.
bool layout_chunk_keep(struct container *container, struct input *input, struct view body,
                       struct failure *failure);
// Sets the input's speakers, from that or from a WAV's mask.
bool layout_chunk_apply(const struct container *container, struct input *input,
                        struct failure *failure);

// Whether a pipe may have a layout after its audio.
bool layout_chunk_may_follow(const struct container *container, const struct input *input);
// Fails if one came there that differs from the layout that was used.
bool layout_chunk_check_late(const struct container *container, struct input *input,
                             struct failure *failure);
