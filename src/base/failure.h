// How every part of the library reports what went wrong.
#pragma once

#include <stdbool.h>

#include "flacuda.h"

// On Windows, GCC's "printf" is Microsoft's, but the functions that we call are MinGW's own.
#if defined __clang__ || defined __CUDACC__
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#endif

struct failure {
    flacuda_status status;
    char message[512];
};

// Records the cause and returns false, so that a check can end in `return fail(...)`.
bool fail(struct failure *failure, flacuda_status status, const char *format, ...) PRINTF_LIKE(3);

bool fail_out_of_memory(struct failure *failure);
bool fail_cancelled(struct failure *failure);
