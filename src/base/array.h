// Arrays that grow by one element at a time.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "base/failure.h"

// The room doubles whenever the count is a power of two, so it need not be stored.
static inline bool array_make_room(void *address, size_t count, size_t element_bytes,
                                   struct failure *failure) {
    if (count & (count - 1))
        return true;
    void *array;
    memcpy(&array, address, sizeof array);
    array = realloc(array, (count ? 2 * count : 1) * element_bytes);
    if (!array) {
        fail_out_of_memory(failure);
        return false;
    }
    memcpy(address, &array, sizeof array);
    return true;
}

// Makes `array[count]` valid. An array starts as NULL, and its owner frees it.
#define ARRAY_MAKE_ROOM(array, count, failure)                                                     \
    array_make_room((void *)&(array), count, sizeof *(array), failure)
