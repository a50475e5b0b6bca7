#include "os/windows/wide.h"

#include <stdlib.h>
#include <string.h>

#include "os/windows/win32.h"

enum { FIRST_PAIRED = 0x10000, MAX_SEQUENCE = 4 };

// The least character that takes 1, 2, 3 or 4 bytes.
static const uint32_t least_of_length[MAX_SEQUENCE] = {0, 0x80, 0x800, FIRST_PAIRED};

// The table that file systems are formatted with. MinGW declares this only for drivers.
NTSYSAPI WCHAR NTAPI RtlUpcaseUnicodeChar(WCHAR character);

uint32_t take_character(const char **text) {
    const uint8_t *bytes = (const uint8_t *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return NOT_A_CHARACTER;
    const unsigned more = bytes[0] < 0xE0 ? 1 : bytes[0] < 0xF0 ? 2 : 3;
    uint32_t character = bytes[0] & (0x3F >> more);
    for (unsigned i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return NOT_A_CHARACTER;
        character = character << 6 | (bytes[i] & 0x3F);
    }
    if (character < least_of_length[more] || character >= NOT_A_CHARACTER)
        return NOT_A_CHARACTER;
    *text += more;
    return character;
}

uint32_t take_folded_character(const char **path) {
    const uint8_t first = (uint8_t)(*path)[0];
    const uint32_t character = take_character(path);
    if (character == NOT_A_CHARACTER)
        return NOT_A_CHARACTER + first;
    if (character == '/')
        return '\\';
    return character <= WCHAR_MAX ? RtlUpcaseUnicodeChar((WCHAR)character) : character;
}

static char *put_character(char *out, uint32_t character) {
    static const uint8_t leads[MAX_SEQUENCE] = {0, 0xC0, 0xE0, 0xF0};
    unsigned more = MAX_SEQUENCE - 1;
    while (character < least_of_length[more])
        more--;
    *out++ = (char)(leads[more] | character >> 6 * more);
    while (more--)
        *out++ = (char)(0x80 | (character >> 6 * more & 0x3F));
    return out;
}

wchar_t *put_wide_character(wchar_t *out, uint32_t character) {
    if (character >= FIRST_PAIRED) {
        *out++ = (wchar_t)(HIGH_SURROGATE_START + ((character - FIRST_PAIRED) >> 10));
        character = LOW_SURROGATE_START + (character & 0x3FF);
    }
    *out = (wchar_t)character;
    return out + 1;
}

static void *give_up(void *memory, DWORD error) {
    free(memory);
    SetLastError(error);
    return NULL;
}

wchar_t *widen(const char *text) {
    wchar_t *wide = malloc((strlen(text) + 1) * sizeof *wide), *out = wide;
    if (!wide)
        return give_up(NULL, ERROR_NOT_ENOUGH_MEMORY);
    while (*text) {
        const uint32_t character = take_character(&text);
        if (character == NOT_A_CHARACTER)
            return give_up(wide, ERROR_NO_UNICODE_TRANSLATION);
        out = put_wide_character(out, character);
    }
    *out = L'\0';
    return wide;
}

char *narrow(const wchar_t *text) {
    char *utf8 = malloc(3 * wcslen(text) + 1), *out = utf8;
    if (!utf8)
        return give_up(NULL, ERROR_NOT_ENOUGH_MEMORY);
    for (; *text; text++) {
        uint32_t character = *text;
        if (IS_SURROGATE_PAIR(text[0], text[1]))
            character = FIRST_PAIRED + ((character & 0x3FF) << 10) + (*++text & 0x3FF);
        out = put_character(out, character);
    }
    *out = '\0';
    return utf8;
}
