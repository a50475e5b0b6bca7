#include "allocate.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void *require_memory(void *memory) {
    if (!memory) {
        fputs("flacuda: out of memory\n", stderr);
        _Exit(EXIT_FAILURE);
    }
    return memory;
}

void *resize(void *memory, size_t bytes) {
    return require_memory(realloc(memory, bytes));
}

// The capacity is not stored: it is `count` rounded up to a power of two.
void *grow(void *array, size_t count, size_t item_bytes) {
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? resize(array, (count ? 2 * count : 1) * item_bytes) : array;
}
