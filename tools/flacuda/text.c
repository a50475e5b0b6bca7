#include "text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "allocate.h"
#include "os/terminal.h"

char *format_text_list(const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    const size_t bytes = (size_t)vsnprintf(NULL, 0, format, copy) + 1;
    va_end(copy);
    char *text = resize(NULL, bytes);
    vsnprintf(text, bytes, format, arguments);
    return text;
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    return text;
}

char *concatenate(const char *const parts[]) {
    size_t length = 0;
    for (size_t i = 0; parts[i]; i++)
        length += strlen(parts[i]);
    char *whole = resize(NULL, length + 1);
    char *end = whole;
    for (size_t i = 0; parts[i]; i++)
        for (const char *next = parts[i]; *next; next++)
            *end++ = *next;
    *end = '\0';
    return whole;
}

char *printable(const char *text) {
    char *safe = resize(NULL, strlen(text) * strlen("\\xNN") + 1);
    char *end = safe;
    while (*text) {
        const size_t bytes = printable_bytes(text);
        memcpy(end, text, bytes);
        end += bytes;
        text += bytes;
        if (!bytes)
            end += snprintf(end, sizeof "\\xNN", "\\x%02x", (unsigned char)*text++);
    }
    *end = '\0';
    return safe;
}

bool starts_with_any_case(const char *text, const char *prefix) {
    for (; *prefix; text++, prefix++)
        if (tolower((unsigned char)*text) != tolower((unsigned char)*prefix))
            return false;
    return true;
}

void trim_end(char *text, const char *characters) {
    for (char *end = strchr(text, '\0'); end > text && strchr(characters, end[-1]); end--)
        end[-1] = '\0';
}
