// Between our UTF-8 and the system's UTF-16. A name on Windows may hold half of a surrogate pair,
// which the system's conversion would turn into another name. Here it takes three bytes, as it
// does in Python, and comes back unchanged.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { NOT_A_CHARACTER = 0x110000 };

// Moves `*text` past the character that it returns, or past one byte that starts none.
uint32_t take_character(const char **text);
// The same, but characters that mean the same in a path give the same number.
uint32_t take_folded_character(const char **path);
// Writes one unit or two, and returns their end.
wchar_t *put_wide_character(wchar_t *out, uint32_t character);

// The caller frees these. NULL means a lack of memory, or text that is not UTF-8.
wchar_t *widen(const char *text);
char *narrow(const wchar_t *text);
