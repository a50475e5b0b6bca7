#include "os/path.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

static_assert(PATH_BYTES >= PATH_MAX, "a path must fit");

bool is_folder_separator(char character) {
    return character == '/';
}

size_t root_length(const char *path) {
    return is_folder_separator(path[0]);
}

int compare_paths(const char *a, const char *b) {
    return strcmp(a, b);
}
