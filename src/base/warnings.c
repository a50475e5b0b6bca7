#include "base/warnings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void warnings_add(struct warnings *warnings, const char *format, ...) {
    char text[WARNING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->texts[i], text) == 0)
            return;
    if (warnings->count < MAX_WARNINGS)
        warnings->count++;
    memcpy(warnings->texts[warnings->count - 1], text, strlen(text) + 1);
}

static void append_item(char *text, const char *item) {
    static const char more[] = ", and more";
    if (strstr(text, item) || strstr(text, more))
        return;
    const size_t used = strlen(text), room = WARNING_BYTES - used;
    if (strlen(", ") + strlen(item) + sizeof more <= room)
        snprintf(text + used, room, ", %s", item);
    else
        snprintf(text + used, room, "%s", more);
}

void warnings_add_item(struct warnings *warnings, const char *heading, const char *item) {
    for (size_t i = 0; i < warnings->count; i++) {
        if (strncmp(warnings->texts[i], heading, strlen(heading)) == 0) {
            append_item(warnings->texts[i], item);
            return;
        }
    }
    warnings_add(warnings, "%s: %s", heading, item);
}
