#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(struct failure *failure, flacuda_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    failure->status = status;
    return false;
}

bool fail_out_of_memory(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_RESOURCES, "out of memory");
}

bool fail_cancelled(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_CANCELLED, "cancelled");
}
