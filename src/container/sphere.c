#include "container/sphere.h"

#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "container/refusals.h"

enum { MAX_HEADER_BYTES = 4096, MAX_VALUE_BYTES = 48 };

// A line is a name, a type and a value. `field` is a line feed, the name and a space.
static bool find_value(struct source *source, uint64_t start, const char *field,
                       char value[MAX_VALUE_BYTES]) {
    char header[MAX_HEADER_BYTES + 1] = {0};
    const struct view view = source_view(source, start, MAX_HEADER_BYTES);
    char *end = strstr(memcpy(header, view.bytes, view.count), "end_head");
    if (end)
        *end = '\0';
    const char *line = strstr(header, field);
    const char *space = line ? strchr(line + strlen(field), ' ') : NULL;
    size_t length = 0;
    for (; space && length + 1 < MAX_VALUE_BYTES && space[length + 1] > ' ' &&
           space[length + 1] <= '~';
         length++)
        value[length] = space[length + 1];
    value[length] = '\0';
    return length;
}

bool sphere_check_coding(struct source *source, uint64_t start, struct failure *failure) {
    static const char *const plain[] = {"pcm", "ulaw", "mu-law", "alaw"};
    char coding[MAX_VALUE_BYTES];
    if (!source_matches(source, start, "NIST_1A\n", 8))
        return true;
    if (find_value(source, start, "\nsample_byte_format ", coding) && strstr(coding, "shortpack"))
        return refuse_coding(failure, coding);
    if (!find_value(source, start, "\nsample_coding ", coding))
        return true;
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (strcmp(coding, plain[i]) == 0)
            return true;
    return refuse_coding(failure, coding);
}

bool sphere_length(struct source *source, uint64_t start, uint64_t *samples) {
    char count[MAX_VALUE_BYTES];
    const bool is_stated = find_value(source, start, "\nsample_count ", count);
    *samples = strtoull(count, NULL, 10);
    return is_stated;
}
