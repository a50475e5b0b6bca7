// The steps of a conversion that encodes, before its first sample and after its last.
#pragma once

#include "files/conversion.h"

// Locates the output, reads the input's header and selects the range. A dry run does not read a
// pipe, since that would use it up; `input` then stays NULL.
bool encode_file_prepare_input(struct conversion *conversion, struct failure *failure);

// Opens the output, unless the run is dry. If the output exists, this resumes instead.
bool encode_file_prepare_output(struct conversion *conversion, struct failure *failure);

// Call once `summary` is set. Checks the input's end, and publishes the output.
bool encode_file_finish(struct conversion *conversion, struct failure *failure);
