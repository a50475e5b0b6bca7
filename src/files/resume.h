// An output that exists already: whether an earlier run finished it from this input, so that the
// input needs no encoding and may be deleted.
//
// Both functions end the conversion: in a skip if the output is finished, or else in a failure.
// Only a dry run that would delete the input returns true.
#pragma once

#include "files/conversion.h"

bool resume_conversion(struct conversion *conversion, struct failure *failure);

// For an input that is missing, as it is after an earlier run has deleted it.
bool resume_without_input(struct conversion *conversion, struct failure *failure);
