#include "base/warnings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

size_t warnings_add(struct warnings *warnings, const char *format, ...) {
    char text[WARNING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->texts[i], text) == 0)
            return i;
    if (warnings->count < MAX_WARNINGS)
        warnings->count++;
    memcpy(warnings->texts[warnings->count - 1], text, strlen(text) + 1);
    return warnings->count - 1;
}
