// The steps of a conversion that encodes, before its first sample and after its last.
#pragma once

#include "files/conversion.h"

// Opens the input and the output, and readies the stream. If the output exists, this resumes
// instead. A dry run does not read a pipe, since that would use it up.
bool encode_file(struct conversion *conversion, struct failure *failure);
