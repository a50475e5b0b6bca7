// The one place that converts text between character sets.
#pragma once

#include "base/failure.h"

// A NUL follows the last byte. The caller frees `utf8`.
struct text {
    char *utf8;
    size_t bytes;
};

// Fails with FLACUDA_ERROR_ARGUMENT if `charset` is unknown, and with FLACUDA_ERROR_INPUT if the
// bytes are not text in it. After a failure there is nothing to free.
bool charset_to_utf8(const char *charset, const void *bytes, size_t count, struct text *text,
                     struct failure *failure);
