// input_read and input_finish for FLAC: the audio must come to the length that was promised.
#pragma once

#include "container/flac_audio.h"

bool flac_samples_read(struct flac_audio *audio, uint64_t position, size_t samples, uint8_t *pcm,
                       size_t *got, struct failure *failure);

bool flac_samples_finish(struct flac_audio *audio, struct failure *failure);
