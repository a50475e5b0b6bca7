#include "text.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "allocate.h"

char *concatenate(const char *const parts[]) {
    size_t length = 0;
    for (size_t i = 0; parts[i]; i++)
        length += strlen(parts[i]);
    char *whole = resize(NULL, length + 1);
    char *end = whole;
    for (size_t i = 0; parts[i]; i++)
        end = stpcpy(end, parts[i]);
    return whole;
}

char *printable(const char *text) {
    size_t left = strlen(text);
    char *safe = resize(NULL, left * strlen("\\xNN") + 1);
    char *end = safe;
    while (left > 0) {
        wchar_t character;
        size_t bytes = mbrtowc(&character, text, left, &(mbstate_t){0});
        if (bytes <= left && iswprint(character)) {
            end = mempcpy(end, text, bytes);
        } else {
            end += snprintf(end, sizeof "\\xNN", "\\x%02x", (unsigned char)*text);
            bytes = 1;
        }
        text += bytes;
        left -= bytes;
    }
    *end = '\0';
    return safe;
}

void trim_end(char *text, const char *characters) {
    for (char *end = strchr(text, '\0'); end > text && strchr(characters, end[-1]); end--)
        end[-1] = '\0';
}
