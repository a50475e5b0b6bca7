// A list of warnings. Its room is fixed, so that giving a warning can never fail.
#pragma once

#include <stddef.h>

#include "base/failure.h"

enum { MAX_WARNINGS = 12, WARNING_BYTES = 240 };

// All zero is empty.
struct warnings {
    size_t count;
    char texts[MAX_WARNINGS][WARNING_BYTES];
};

// Adds a warning, unless the list has that text already. When the list is full, the new warning
// replaces the last.
void warnings_add(struct warnings *warnings, const char *format, ...) PRINTF_LIKE(2);

// Adds `item` to the one warning that reads "HEADING: item, item". The items that do not fit are
// summed up as "and more".
void warnings_add_item(struct warnings *warnings, const char *heading, const char *item);
