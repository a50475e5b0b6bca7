#include "base/failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool fail(struct failure *failure, flacuda_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    failure->status = status;
    return false;
}

bool fail_errno(struct failure *failure, const char *format, ...) {
    const int error = errno;
    char action[sizeof failure->message - 128], reason[120];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(action, sizeof action, format, arguments);
    va_end(arguments);
    return fail(failure, error == ENOMEM ? FLACUDA_ERROR_RESOURCES : FLACUDA_ERROR_IO, "%s: %s",
                action, strerror_r(error, reason, sizeof reason));
}

bool fail_out_of_memory(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_RESOURCES, "out of memory");
}

bool fail_cancelled(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_CANCELLED, "cancelled");
}
