// The lossless codings that libsndfile decodes: ALAC in a CAF, XI's differences and PAF's blocks.
#pragma once

#include "container/reader.h"

// libsndfile sees the bytes of a file from `start` to `end`, and nothing else.
bool libsndfile_decoder_open(struct input *input, uint64_t start, uint64_t end, uint32_t bits,
                             struct failure *failure);
