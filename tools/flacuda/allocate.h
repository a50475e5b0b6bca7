// Arrays, and allocation that ends the command when memory runs out.
#pragma once

#include <stddef.h>

// Returns the result of a call that allocates, which must not be NULL.
void *require_memory(void *memory);

// As realloc.
void *resize(void *memory, size_t bytes);

// Makes room for one more item in an array of `count` that only this function has allocated.
void *grow(void *array, size_t count, size_t item_bytes);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define APPEND(array, count, item)                                                                 \
    do {                                                                                           \
        (array) = grow(array, count, sizeof *(array));                                             \
        (array)[(count)++] = (item);                                                               \
    } while (0)
