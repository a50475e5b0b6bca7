// The greatest depth that the linked libFLAC can decode. It reads FLAC input and verifies output.
#pragma once

#include <FLAC/format.h>
#include <inttypes.h>

#include "base/failure.h"

// 24 before libFLAC 1.4, which would take deeper audio for damage, and 32 since.
enum { LIBFLAC_MAX_BITS = FLAC__REFERENCE_CODEC_MAX_BITS_PER_SAMPLE };

// `action` says what the decoder is wanted for: "reading" or "verifying".
static inline bool libflac_decodes(uint32_t bits, const char *action, struct failure *failure) {
    return bits <= LIBFLAC_MAX_BITS ||
           fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                "%s %" PRIu32 "-bit FLAC needs libFLAC 1.4 or later, and this is %s", action, bits,
                FLAC__VERSION_STRING);
}
