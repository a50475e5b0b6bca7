// How every part of the library reports what went wrong.
#pragma once

#include <stdbool.h>

#include "flacuda.h"

struct failure {
    flacuda_status status;
    char message[512];
};

// Records the cause and returns false, so that a check can end in `return fail(...)`.
bool fail(struct failure *failure, flacuda_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

bool fail_out_of_memory(struct failure *failure);
bool fail_cancelled(struct failure *failure);
