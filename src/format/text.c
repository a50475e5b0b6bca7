#include "format/text.h"

#include <stdlib.h>
#include <string.h>

#include "base/portable.h"

struct mark {
    const char *bytes;
    size_t count;
    const char *charset;
};

static struct mark find_mark(const void *bytes, size_t count) {
    static const struct mark marks[] = {
        {"\xEF\xBB\xBF", 3, "UTF-8"},    {"\xFF\xFE\0\0", 4, "UTF-32LE"},
        {"\0\0\xFE\xFF", 4, "UTF-32BE"}, {"\xFF\xFE", 2, "UTF-16LE"},
        {"\xFE\xFF", 2, "UTF-16BE"},
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (count >= marks[i].count && memcmp(bytes, marks[i].bytes, marks[i].count) == 0)
            return marks[i];
    return (struct mark){0};
}

const char *text_marked_charset(const void *bytes, size_t count) {
    return find_mark(bytes, count).charset;
}

bool text_convert(const void *bytes, size_t count, const char *charset, struct text *text,
                  struct failure *failure) {
    const struct mark mark = find_mark(bytes, count);
    if (mark.charset)
        return charset_to_utf8(mark.charset, (const char *)bytes + mark.count, count - mark.count,
                               text, failure);
    return charset_to_utf8(charset ? charset : "UTF-8", bytes, count, text, failure);
}

bool text_check_charset(const char *charset, struct failure *failure) {
    struct text text = {0};
    const bool is_known = !charset || charset_to_utf8(charset, "", 0, &text, failure);
    free(text.utf8);
    return is_known;
}

size_t text_nul_bytes(const char *charset) {
    static const char zeros[4];
    struct text nuls;
    struct failure failure;
    if (!charset || !charset_to_utf8(charset, zeros, sizeof zeros, &nuls, &failure))
        return 1;
    free(nuls.utf8);
    return nuls.bytes == 1 || nuls.bytes == 2 ? sizeof zeros / nuls.bytes : 1;
}

bool text_is_ascii(const void *bytes, size_t count) {
    uint8_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= ((const uint8_t *)bytes)[i];
    return bits < 0x80;
}

bool text_check_utf8(const char *text, size_t bytes, const char *what, struct failure *failure) {
    struct text copy = {0};
    const bool is_valid =
        text_is_ascii(text, bytes) || charset_to_utf8("UTF-8", text, bytes, &copy, failure);
    free(copy.utf8);
    if (!is_valid && failure->status == FLACUDA_ERROR_INPUT)
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "%s is not valid UTF-8", what);
    return is_valid;
}
