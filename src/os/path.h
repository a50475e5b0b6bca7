// How this system spells a path. Nothing here looks at a disk.
#pragma once

#include <stdbool.h>

#include "os/system.h" // for PATH_BYTES, which holds any path that src/os accepts, with its NUL

bool is_folder_separator(char character);

// The length of what comes before the first name, such as "/", "C:\" or "\\server\share\".
size_t root_length(const char *path);

// As strcmp, but it ignores the differences that the system usually does, such as case.
int compare_paths(const char *a, const char *b);
