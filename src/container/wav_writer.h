// Lays out WAV, RF64 and Wave64 files, with the same bytes as flac.
#pragma once

#include "container/envelope.h"

// A WAV that would pass 4 GiB becomes RF64. An unknown length is stated as 0.
void wav_make_envelope(struct envelope *envelope, const struct pcm_outline *outline,
                       uint64_t samples);
