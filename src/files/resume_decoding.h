// A decoded output that exists already. It is finished if it has the very bytes that this run would
// write. The conversion then ends in a skip, and otherwise in a failure. Only a dry run that would
// delete the input succeeds.
#pragma once

#include "files/conversion.h"

// Gives the decoding's writer a sink that compares where another would write.
bool resume_decoding(struct conversion *conversion, struct failure *failure);

// For an input that is missing, as it is after an earlier run has deleted it.
bool resume_decoding_without_input(struct conversion *conversion, struct failure *failure);
