#include "os/path.h"

#include <string.h>

#include "base/ascii.h"
#include "base/portable.h"
#include "os/windows/wide.h"

#define SEPARATORS "\\/"

bool is_folder_separator(char character) {
    return character == '\\' || character == '/';
}

static const char *skip_name(const char *path) {
    path += strcspn(path, SEPARATORS);
    return path + is_folder_separator(*path);
}

// \\?\C:\ has the form of \\server\share\, and \\?\UNC\ is followed by one.
size_t root_length(const char *path) {
    if (is_folder_separator(path[0]) && is_folder_separator(path[1])) {
        const char *server = path + (_strnicmp(path + 2, "?\\UNC\\", 6) == 0 ? 8 : 2);
        return (size_t)(skip_name(skip_name(server)) - path);
    }
    const int letter = ascii_upper(path[0]);
    const size_t drive = letter >= 'A' && letter <= 'Z' && path[1] == ':' ? 2 : 0;
    return drive + is_folder_separator(path[drive]);
}

int compare_paths(const char *a, const char *b) {
    for (;;) {
        const uint32_t ours = take_folded_character(&a), theirs = take_folded_character(&b);
        if (ours != theirs || !ours)
            return COMPARE(ours, theirs);
    }
}
