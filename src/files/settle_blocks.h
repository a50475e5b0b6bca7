// Turns an input's blocks into those that its output is to have.
#pragma once

#include "files/conversion.h"

// `input` is the conversion's, or a second reading of it. The range must have been selected. Sets
// `*changed` if the blocks now differ.
bool settle_blocks(struct conversion *conversion, struct input *input, bool *changed,
                   struct failure *failure);

// The last part of that, which must wait until the album has been measured. It never clears
// `*changed`.
bool settle_gain(const struct conversion *conversion, struct input *input, bool *changed,
                 struct failure *failure);
