#include "format/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <wchar.h>

enum { MAX_CODE_POINT = 0x10FFFF };

bool text_check_utf8(const char *text, size_t bytes, const char *what, struct failure *failure) {
    // This pair is built into the C library, so it needs neither a locale nor a loaded module.
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)decoder == -1)
        return fail_errno(failure, "cannot check text");

    char *in = (char *)text;
    size_t in_left = bytes;
    bool valid = true;
    while (valid && in_left) {
        wchar_t points[256];
        char *out = (char *)points;
        size_t out_left = sizeof points;
        valid = iconv(decoder, &in, &in_left, &out, &out_left) != (size_t)-1 || errno == E2BIG;
        for (size_t i = 0; i < (sizeof points - out_left) / sizeof *points; i++)
            valid = valid && points[i] <= MAX_CODE_POINT;
    }
    iconv_close(decoder);
    return valid || fail(failure, FLACUDA_ERROR_ARGUMENT, "%s is not valid UTF-8", what);
}
