// Text goes to UTF-8 by way of UTF-16.
#include "os/charset.h"

#include <limits.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "os/windows/code_pages.h"
#include "os/windows/wide.h"
#include "os/windows/win32.h"

// The functions that fill `wide` return its length, or 0 if the bytes are not valid.

static int from_units(const uint8_t *bytes, int count, unsigned width, bool is_big_endian,
                      wchar_t *wide) {
    if (count % width)
        return 0;
    wchar_t *out = wide;
    for (const uint8_t *at = bytes; at < bytes + count; at += width) {
        const uint64_t unit = is_big_endian ? load_be(at, width) : load_le(at, width);
        const bool is_half = unit >= HIGH_SURROGATE_START && unit <= LOW_SURROGATE_END;
        if (unit >= NOT_A_CHARACTER || (is_half && width > sizeof *wide))
            return 0;
        out = put_wide_character(out, (uint32_t)unit);
    }
    return (int)(out - wide);
}

// Windows passes on the bytes that such a code page leaves undefined, as control characters.
static bool has_gaps(unsigned page) {
    return page == 874 || page == 932 || page == 949 || page == 950 ||
           (page >= 1250 && page <= 1258);
}

static int from_code_page(const void *bytes, int count, unsigned page, wchar_t *wide) {
    enum { US_ASCII = 20127 }; // whose conversion may drop each byte's top bit
    const int length = MultiByteToWideChar(page == US_ASCII ? CP_UTF8 : page, MB_ERR_INVALID_CHARS,
                                           bytes, count, wide, count);
    for (int i = 0; i < length; i++)
        if (wide[i] >= 0x80 && (page == US_ASCII || (wide[i] < 0xA0 && has_gaps(page))))
            return 0;
    return length;
}

// `wide` has room for `count` units.
static int to_utf16(const void *bytes, int count, unsigned page, wchar_t *wide) {
    switch (page) {
    case UTF_16LE:
    case UTF_16BE:
        return from_units(bytes, count, 2, page == UTF_16BE, wide);
    case UTF_32LE:
    case UTF_32BE:
        return from_units(bytes, count, 4, page == UTF_32BE, wide);
    default:
        return from_code_page(bytes, count, page, wide);
    }
}

static flacuda_status convert(const void *bytes, int count, unsigned page, wchar_t *wide,
                              struct text *text) {
    const int length = count ? to_utf16(bytes, count, page, wide) : 0;
    const int needed = length ? WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, length,
                                                    NULL, 0, NULL, NULL)
                              : 0;
    if (count && !needed)
        return FLACUDA_ERROR_INPUT;
    char *utf8 = calloc((size_t)needed + 1, 1);
    if (!utf8)
        return FLACUDA_ERROR_RESOURCES;
    if (needed)
        WideCharToMultiByte(CP_UTF8, 0, wide, length, utf8, needed, NULL, NULL);
    *text = (struct text){utf8, (size_t)needed};
    return FLACUDA_OK;
}

bool charset_to_utf8(const char *charset, const void *bytes, size_t count, struct text *text,
                     struct failure *failure) {
    *text = (struct text){0};
    const unsigned page = code_page_of(charset);
    if (!page)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "'%s' is not a known character set; give a code page, as in cp1251", charset);
    wchar_t *wide = count <= INT_MAX / 3 ? malloc((count + 1) * sizeof *wide) : NULL;
    const flacuda_status status =
        wide ? convert(bytes, (int)count, page, wide, text) : FLACUDA_ERROR_RESOURCES;
    free(wide);
    if (status == FLACUDA_ERROR_INPUT)
        return fail(failure, status, "the text is not valid %s", charset);
    return status == FLACUDA_OK || fail_out_of_memory(failure);
}
