#include "os/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum os_error os_last_error(void) {
    switch (errno) {
    case ENOENT:
        return OS_ERROR_NOT_FOUND;
    case EEXIST:
        return OS_ERROR_EXISTS;
    case EWOULDBLOCK:
        return OS_ERROR_LOCKED;
    case EACCES:
    case EROFS:
        return OS_ERROR_FORBIDDEN;
    default:
        return OS_ERROR_OTHER;
    }
}

bool fail_os(struct failure *failure, const char *format, ...) {
    const int error = errno;
    char action[sizeof failure->message - 128], reason[120];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(action, sizeof action, format, arguments);
    va_end(arguments);
    return fail(failure, error == ENOMEM ? FLACUDA_ERROR_RESOURCES : FLACUDA_ERROR_IO, "%s: %s",
                action, strerror_r(error, reason, sizeof reason));
}
