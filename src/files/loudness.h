// Measures the loudness of a member of an album that gets ReplayGain.
#pragma once

#include "files/conversion.h"

// Adds the tap to a stream that is ready.
bool measure_stream(struct conversion *conversion, struct failure *failure);

// A file that is skipped still counts towards its album's gain. This readies a stream that is only
// measured, and then ends in the skip that `failure` holds.
bool measure_skipped(struct conversion *conversion, struct failure *failure);
