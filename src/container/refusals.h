// The messages with which several readers refuse an input. Each function returns false.
#pragma once

#include "base/failure.h"

bool refuse_unknown_kind(struct failure *failure);
bool refuse_early_end(struct failure *failure);
bool refuse_short_format(struct failure *failure);
bool refuse_too_many_parts(struct failure *failure);

// The messages below name a command that would make the audio acceptable.
bool refuse_float(struct failure *failure);
bool refuse_lossy(struct failure *failure, const char *codec);
bool refuse_container(struct failure *failure, const char *container);
// For a coding that may be lossless, or is unknown.
bool refuse_coding(struct failure *failure, const char *coding);
// Picks among the above for one of the four-letter codes that AIFF-C and CAF share.
bool refuse_apple_codec(const char *codec, struct failure *failure);
