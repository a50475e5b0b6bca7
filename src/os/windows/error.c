#include "os/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "os/windows/error_words.h"
#include "os/windows/win32.h"

enum os_error os_last_error(void) {
    const DWORD error = GetLastError();
    if (error == ERROR_SHARING_VIOLATION || error == ERROR_LOCK_VIOLATION)
        return OS_ERROR_LOCKED;
    switch (errno_of(error)) {
    case ENOENT:
        return OS_ERROR_NOT_FOUND;
    case EEXIST:
        return OS_ERROR_EXISTS;
    case EACCES:
    case EROFS:
        return OS_ERROR_FORBIDDEN;
    default:
        return OS_ERROR_OTHER;
    }
}

bool fail_os(struct failure *failure, const char *format, ...) {
    const DWORD error = GetLastError();
    char action[sizeof failure->message - ERROR_WORDS_BYTES - 2], words[ERROR_WORDS_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(action, sizeof action, format, arguments);
    va_end(arguments);
    return fail(failure, errno_of(error) == ENOMEM ? FLACUDA_ERROR_RESOURCES : FLACUDA_ERROR_IO,
                "%s: %s", action, error_words(error, words));
}
