// Converts text to UTF-8, which is FLAC's only character set. A NULL `charset` means UTF-8.
#pragma once

#include "os/charset.h"

// The character set that a byte order mark at the start states, or else NULL.
const char *text_marked_charset(const void *bytes, size_t count);

// Converts from the character set that a byte order mark states, or else from `charset`, and drops
// the mark. It fails as charset_to_utf8 does.
bool text_convert(const void *bytes, size_t count, const char *charset, struct text *text,
                  struct failure *failure);

// Fails with FLACUDA_ERROR_ARGUMENT unless text_convert knows `charset`.
bool text_check_charset(const char *charset, struct failure *failure);
// The size of the NUL that ends a string in a character set: 1, 2 or 4.
size_t text_nul_bytes(const char *charset);

bool text_is_ascii(const void *bytes, size_t count);
// Fails with FLACUDA_ERROR_ARGUMENT and "`what` is not valid UTF-8".
bool text_check_utf8(const char *text, size_t bytes, const char *what, struct failure *failure);
