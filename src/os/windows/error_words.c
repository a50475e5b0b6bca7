#include "os/windows/error_words.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "os/windows/win32.h"

// The common causes read as they do on other systems. The rest are in the user's language.
const char *error_words(uint32_t error, char words[ERROR_WORDS_BYTES]) {
    if (errno_of(error))
        return strerror(errno_of(error));
    if (error == ERROR_SHARING_VIOLATION)
        return "another program has the file open";
    if (error == ERROR_INVALID_NAME)
        return "the name is too long, or has one of <>:\"|?*";
    if (error == ERROR_ENCRYPTION_FAILED)
        return "the input or the old output is encrypted, and EFS cannot encrypt there";
    wchar_t wide[ERROR_WORDS_BYTES];
    const DWORD flags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    DWORD length = FormatMessageW(flags, NULL, error, 0, wide, ERROR_WORDS_BYTES, NULL);
    while (length && wcschr(L". ", wide[length - 1]))
        wide[--length] = L'\0';
    if (!length || !WideCharToMultiByte(CP_UTF8, 0, wide, -1, words, ERROR_WORDS_BYTES, NULL, NULL))
        snprintf(words, ERROR_WORDS_BYTES, "Windows error %" PRIu32, error);
    return words;
}
