// The steps towards an output that encoding and decoding share.
#pragma once

#include "files/conversion.h"

// Finds what is at the output's path. An output that exists is refused, unless the run may replace
// it, or `resumes`.
bool destination_locate(struct conversion *conversion, struct failure *failure);

// Sets `fate` and `copies_access`, once the input's file is open.
bool destination_settle(struct conversion *conversion, struct failure *failure);

// Creates the output, and the folders on the way to it.
bool destination_open(struct conversion *conversion, struct failure *failure);

// Gives a complete draft its times, permissions and name, where the input stays.
bool destination_publish(struct conversion *conversion, struct failure *failure);
