// The character sets that Windows converts for us, under iconv's names.
#include <string.h>

#include "base/portable.h"
#include "check.h"
#include "os/charset.h"

#define BYTES(literal) (literal), sizeof(literal) - 1

static const struct {
    const char *charset, *bytes;
    size_t count;
    const char *utf8; // NULL where the bytes are not valid
} cases[] = {
    {"Windows-1251", BYTES("\xCF\xF0"), "Пр"},
    {"cp866", BYTES("\x8F\xE0"), "Пр"},
    {"KOI8-R", BYTES("\xF0\xD2"), "Пр"},
    {"ISO_8859-5", BYTES("\xBF\xE0"), "Пр"},
    {"iso-8859-15", BYTES("\xA4"), "€"},
    {"IBM437", BYTES("\x82"), "é"},
    {"Shift_JIS", BYTES("\x95\x5C"), "表"},
    {"GBK", BYTES("\xB1\xED"), "表"},
    {"Big5", BYTES("\xAA\xED"), "表"},
    {"EUC-KR", BYTES("\xC7\xD1"), "한"},
    {"UTF-16BE", BYTES("\xD8\x34\xDD\x1E"), "𝄞"},
    {"UTF-32LE", BYTES("\x1E\xD1\x01\0"), "𝄞"},
    {"cp1252", BYTES("\x81"), NULL},
    {"ascii", BYTES("\xC3\xA9"), NULL},
    {"sjis", BYTES("\x95"), NULL},
    {"UTF-8", BYTES("\xED\xA0\xB4"), NULL},
    {"UTF-16LE", BYTES("\x34\xD8"), NULL},
    {"UTF-32LE", BYTES("\x34\xD8\0\0\x1E\xDD\0\0"), NULL},
    {"UTF-32BE", BYTES("\0\x11\0\0"), NULL},
};

static const char *const unknown[] = {"", "cp", "cp0", "cp1", "cp99999", "cp1251x", "iso-8859-99"};

int main(void) {
    struct text text;
    struct failure failure;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const bool converts =
            charset_to_utf8(cases[i].charset, cases[i].bytes, cases[i].count, &text, &failure);
        CHECK_THAT(cases[i].utf8 ? converts && strcmp(text.utf8, cases[i].utf8) == 0
                                 : !converts && failure.status == FLACUDA_ERROR_INPUT,
                   "case %zu, in %s", i, cases[i].charset);
        free(text.utf8);
    }
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        CHECK_THAT(!charset_to_utf8(unknown[i], "a", 1, &text, &failure) &&
                       failure.status == FLACUDA_ERROR_ARGUMENT,
                   "'%s' is taken", unknown[i]);
    return 0;
}
