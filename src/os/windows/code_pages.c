#include "os/windows/code_pages.h"

#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "base/portable.h"
#include "os/windows/win32.h"

enum { ISO_8859 = 28590, NAME_BYTES = 24 };

static const struct {
    const char *name;
    unsigned page;
} named[] = {
    {"UTF8", CP_UTF8},
    {"UTF16", UTF_16LE},
    {"UTF16LE", UTF_16LE},
    {"UTF16BE", UTF_16BE},
    {"UTF32", UTF_32LE},
    {"UTF32LE", UTF_32LE},
    {"UTF32BE", UTF_32BE},
    {"ASCII", 20127},
    {"USASCII", 20127},
    {"LATIN1", ISO_8859 + 1},
    {"LATIN2", ISO_8859 + 2},
    {"LATIN5", ISO_8859 + 9},
    {"LATIN9", ISO_8859 + 15},
    {"KOI8R", 20866},
    {"KOI8U", 21866},
    {"MACINTOSH", 10000},
    {"MACCYRILLIC", 10007},
    {"TIS620", 874},
    {"SHIFTJIS", 932},
    {"SJIS", 932},
    {"EUCJP", 20932},
    {"GB2312", 936},
    {"GBK", 936},
    {"GB18030", 54936},
    {"EUCKR", 949},
    {"UHC", 949},
    {"BIG5", 950},
};

// A number follows each of these.
static const struct {
    const char *prefix;
    unsigned first_page;
} numbered[] = {{"CP", 0}, {"WINDOWS", 0}, {"IBM", 0}, {"ISO8859", ISO_8859}};

// In capitals, without hyphens and underscores. False if it is too long to be a name.
static bool simplify(const char *charset, char name[NAME_BYTES]) {
    size_t length = 0;
    for (; *charset && length < NAME_BYTES - 1; charset++)
        if (*charset != '-' && *charset != '_')
            name[length++] = (char)ascii_upper(*charset);
    name[length] = '\0';
    return !*charset;
}

static unsigned look_up(const char *name) {
    enum { LEAST_PAGE = 37 }; // smaller numbers stand for the system's own settings
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (strcmp(name, named[i].name) == 0)
            return named[i].page;
    for (size_t i = 0; i < COUNT_OF(numbered); i++) {
        const size_t length = strlen(numbered[i].prefix);
        if (strncmp(name, numbered[i].prefix, length) != 0 ||
            name[length + strspn(name + length, "0123456789")])
            continue;
        const uint64_t page = numbered[i].first_page + (uint64_t)strtoul(name + length, NULL, 10);
        return page >= LEAST_PAGE && page <= UINT16_MAX ? (unsigned)page : 0;
    }
    return 0;
}

unsigned code_page_of(const char *charset) {
    char name[NAME_BYTES];
    const unsigned page = simplify(charset, name) ? look_up(name) : 0;
    const bool is_ours =
        page == UTF_16LE || page == UTF_16BE || page == UTF_32LE || page == UTF_32BE;
    return is_ours || (page && IsValidCodePage(page)) ? page : 0;
}
