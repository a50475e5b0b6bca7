#include "name_list.h"

#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "messages.h"
#include "small_files.h"
#include "text.h"

static bool every_other_byte_is_nul(const char start[4]) {
    return (!start[0] && !start[2]) || (!start[1] && !start[3]);
}

struct name_list read_name_list(const char *path, const struct request *request,
                                struct report *report) {
    (void)request;
    (void)report;
    struct contents text = read_text_file(path, SIZE_MAX);
    // UTF-16 without its mark would be read as a great many names of one letter.
    if (text.count >= 4 && every_other_byte_is_nul(text.bytes))
        refuse("%s: seems to be UTF-16 with no byte order mark; save it as UTF-8", path);
    char separator = strlen(text.bytes) < text.count ? '\0' : '\n';
    struct name_list list = {0};
    for (char *name = text.bytes, *end; name < text.bytes + text.count; name = end + 1) {
        end = strchrnul(name, separator);
        *end = '\0';
        if (separator == '\n')
            trim_end(name, " \t");
        if (*name != '\0')
            APPEND(list.names, list.count, CONCATENATE(name));
    }
    free(text.bytes);
    return list;
}
