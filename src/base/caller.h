// Takes in the pointers and structs that callers pass. A struct may be of any release's size.
#pragma once

#include "base/failure.h"

// Refuses NULL.
static inline bool caller_require(const void *pointer, const char *name, struct failure *failure) {
    if (!pointer)
        fail(failure, FLACUDA_ERROR_ARGUMENT, "%s is NULL", name);
    return pointer != NULL;
}

// Refuses a caller's struct whose `size` is that of no release.
bool caller_check_size(size_t our_size, const void *theirs, const char *type_name,
                       struct failure *failure);

// Refuses a `reserved` field that is set, so that a later release can give it a meaning.
bool caller_check_unset(uint32_t value, const char *type_name, struct failure *failure);

// Copies a caller's struct, of whatever size its release gave it, over `ours`, which holds the
// defaults. A NULL struct leaves the defaults. Refuses one that is too small, or that sets fields
// that this release does not know.
bool caller_import(void *ours, size_t our_size, const void *theirs, const char *type_name,
                   struct failure *failure);

// The same for a struct that caller_import has accepted before.
void caller_copy(void *ours, size_t our_size, const void *theirs);

// Fills a caller's struct, all but its `size`. Fields that this release does not know become zero.
bool caller_export(void *theirs, const void *ours, size_t our_size, const char *type_name,
                   struct failure *failure);

// Element `index` of a caller's array, whose stride is its first element's size.
const void *caller_element(const void *array, size_t index);
