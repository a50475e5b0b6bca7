#include "os/library.h"

#include <stdio.h>

#include "os/windows/error_words.h"
#include "os/windows/win32.h"

// The search leaves out the current folder and the PATH, where anybody's file may lie.
void *library_load(const char *name, const char **reason) {
    static _Thread_local char message[2 * ERROR_WORDS_BYTES];
    const HMODULE library = LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!library) {
        char buffer[ERROR_WORDS_BYTES];
        const char *words = error_words(GetLastError(), buffer);
        snprintf(message, sizeof message, "%s: %s", name, words);
        *reason = message;
    }
    return library;
}

void *library_symbol(void *library, const char *name) {
    return (void *)GetProcAddress(library, name);
}
