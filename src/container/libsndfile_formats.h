// The rarer containers, whose format libsndfile reads: NIST SPHERE, AVR, IRCAM, MAT4, MAT5,
// MPC 2000, PAF, PVF, WVE and XI. It would take all that follows most of their headers for audio,
// so the length that each states is read here.
#pragma once

#include "container/reader.h"

// The input must be a file.
bool libsndfile_formats_open(struct input *input, uint64_t start, struct failure *failure);
