// Why a call into the system failed. A function of src/os that can fail and takes no `failure`
// leaves its cause with the thread. Ask for the cause before any other call.
#pragma once

#include "base/failure.h"

// The causes that callers act on.
enum os_error {
    OS_ERROR_OTHER,
    OS_ERROR_NOT_FOUND,
    OS_ERROR_EXISTS,
    OS_ERROR_LOCKED,    // by another program
    OS_ERROR_FORBIDDEN, // by the permissions, or because the volume is read-only
};

enum os_error os_last_error(void);

// As `fail`. The message ends with the system's words for the cause.
bool fail_os(struct failure *failure, const char *format, ...) PRINTF_LIKE(2);
