// AIFF and ALAC state their length twice: as a chunk's size, and as a count of samples.
#pragma once

#include "container/container_state.h"

// An AIFF's count leaves out any padding. If the chunk holds more than that besides, all of it is
// audio.
void sample_count_leave_padding(struct container *container, struct input *input);

// These refuse fewer samples than are counted. The AIFF's extent must be final; another dialect
// passes.
bool sample_count_check(struct input *input, uint64_t held, uint64_t stated,
                        struct failure *failure);
bool sample_count_check_aiff(const struct container *container, struct input *input,
                             struct failure *failure);
