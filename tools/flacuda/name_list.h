// Reads the lists that --files-from names.
#pragma once

#include "report.h"
#include "request.h"

// The caller frees each name, and the array.
struct name_list {
    char **names;
    size_t count;
};

// Ends the command if the list cannot be read. Lesser problems go to `report`.
struct name_list read_name_list(const char *path, const struct request *request,
                                struct report *report);
