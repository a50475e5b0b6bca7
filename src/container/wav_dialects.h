// The syntax of WAV and of its relatives.
#pragma once

#include "container/chunks.h"

enum wav_variant { RIFF, RIFX, RF64, BW64, WAVE64, WAV_VARIANTS };

extern const struct dialect wav_dialects[WAV_VARIANTS];
