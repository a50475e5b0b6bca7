// The greatest depth that the linked libFLAC can decode.
#pragma once

#include <FLAC/format.h>

// 24 before libFLAC 1.4, which would take deeper audio for damage, and 32 since.
enum { LIBFLAC_MAX_BITS = FLAC__REFERENCE_CODEC_MAX_BITS_PER_SAMPLE };
