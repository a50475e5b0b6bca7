// FLAC's text is UTF-8.
#pragma once

#include "base/failure.h"

// Fails with FLACUDA_ERROR_ARGUMENT and "`what` is not valid UTF-8".
bool text_check_utf8(const char *text, size_t bytes, const char *what, struct failure *failure);
