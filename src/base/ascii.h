// Tests on ASCII text that, unlike those of <ctype.h>, do not follow the locale. In a Turkish one,
// toupper does not take "title" to "TITLE".
#pragma once

#include <stdbool.h>

static inline bool ascii_is_printable(int byte) {
    return byte >= ' ' && byte <= '~';
}

static inline int ascii_upper(int byte) {
    return byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte;
}

static inline bool ascii_equal_any_case(const char *a, const char *b) {
    for (; *a && ascii_upper(*a) == ascii_upper(*b); a++)
        b++;
    return *a == *b;
}
