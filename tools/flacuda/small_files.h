// Reads the files that options name: pictures, tags and lists. A problem ends the command.
#pragma once

#include <stddef.h>

// A NUL follows the last byte. The caller frees `bytes`.
struct contents {
    char *bytes;
    size_t count;
};

// "-" is standard input.
struct contents read_whole_file(const char *path, size_t max_bytes);

// Gives text as UTF-8 with LF line ends and no byte order mark, from that or from UTF-16 with one.
// The bytes of other encodings pass through, and a file with NULs in it keeps its line ends.
struct contents read_text_file(const char *path, size_t max_bytes);
