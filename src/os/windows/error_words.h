// What a message says of one of the system's errors.
#pragma once

#include <stdint.h>

enum { ERROR_WORDS_BYTES = 200 };

// The result may lie in `words`.
const char *error_words(uint32_t error, char words[ERROR_WORDS_BYTES]);
