// The syntax of AIFF and AIFF-C.
#pragma once

#include "container/chunks.h"

enum aiff_variant { AIFF, AIFC, AIFF_VARIANTS };

extern const struct dialect aiff_dialects[AIFF_VARIANTS];

// The audio chunk opens with two numbers: the offset of the samples from there, and a block size.
enum { AIFF_AUDIO_PREFIX_BYTES = 8 };
