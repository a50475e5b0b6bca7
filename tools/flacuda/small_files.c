#include "small_files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "flacuda.h"
#include "messages.h"
#include "os/files.h"

struct contents read_whole_file(const char *path, size_t max_bytes) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : open_for_reading(path);
    if (!file)
        refuse("%s: %s", path, strerror(errno));
    struct contents contents = {0};
    for (size_t capacity = BUFSIZ; !feof(file); capacity *= 2) {
        contents.bytes = resize(contents.bytes, capacity + 1);
        contents.count +=
            fread(contents.bytes + contents.count, 1, capacity - contents.count, file);
        if (ferror(file))
            refuse("%s: %s", path, strerror(errno));
        if (contents.count > max_bytes)
            refuse("%s: too large: the limit is %zu bytes", path, max_bytes);
        contents.bytes[contents.count] = '\0';
    }
    if (!contents.bytes)
        refuse("standard input can be read only once");
    if (file != stdin)
        fclose(file);
    return contents;
}

struct contents convert_text(const char *source, struct contents text, const char *charset) {
    char *utf8;
    size_t count;
    if (flacuda_convert_text(text.bytes, text.count, charset, &utf8, &count) != FLACUDA_OK)
        refuse("%s: %s; --charset names the character set of text that states none", source,
               flacuda_error_message());
    struct contents copy = {memcpy(resize(NULL, count + 1), utf8, count + 1), count};
    flacuda_free(utf8);
    return copy;
}

bool converts_to(struct contents text, const char *charset, const char *expected) {
    char *utf8;
    size_t count;
    bool same =
        flacuda_convert_text(text.bytes, text.count, charset, &utf8, &count) == FLACUDA_OK &&
        count == strlen(expected) && strcmp(utf8, expected) == 0;
    flacuda_free(utf8);
    return same;
}
