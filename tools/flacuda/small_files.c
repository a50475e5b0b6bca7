#include "small_files.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "messages.h"

#define UTF8_MARK "\xEF\xBB\xBF"
#define UTF16_LITTLE_MARK "\xFF\xFE"
#define UTF16_BIG_MARK "\xFE\xFF"

struct contents read_whole_file(const char *path, size_t max_bytes) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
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

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static struct contents from_utf16(const char *path, struct contents utf16) {
    size_t room = 2 * utf16.count;
    char *utf8 = resize(NULL, room + 1);
    char *from = utf16.bytes, *to = utf8;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (iconv(converter, &from, &utf16.count, &to, &room) == (size_t)-1)
        refuse("%s: cannot be read as UTF-16; save it as UTF-8", path);
    iconv_close(converter);
    free(utf16.bytes);
    *to = '\0';
    return (struct contents){utf8, (size_t)(to - utf8)};
}

struct contents read_text_file(const char *path, size_t max_bytes) {
    struct contents text = read_whole_file(path, max_bytes);
    if (starts_with(text.bytes, UTF16_LITTLE_MARK) || starts_with(text.bytes, UTF16_BIG_MARK))
        text = from_utf16(path, text);
    if (strlen(text.bytes) < text.count)
        return text;

    const char *from = text.bytes + (starts_with(text.bytes, UTF8_MARK) ? strlen(UTF8_MARK) : 0);
    for (text.count = 0; *from; from++) {
        if (*from != '\r')
            text.bytes[text.count++] = *from;
        else if (from[1] != '\n')
            text.bytes[text.count++] = '\n';
    }
    text.bytes[text.count] = '\0';
    return text;
}
