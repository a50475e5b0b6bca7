// Reads the files that options name: pictures, tags and lists. A problem ends the command.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A NUL follows the last byte. The caller frees `bytes`.
struct contents {
    char *bytes;
    size_t count;
};

// "-" is standard input.
struct contents read_whole_file(const char *path, size_t max_bytes);

// A copy in UTF-8, made by flacuda_convert_text. `source` says where the text is from.
struct contents convert_text(const char *source, struct contents text, const char *charset);
// Whether that would give exactly `expected`. Text that does not convert is no problem here.
bool converts_to(struct contents text, const char *charset, const char *expected);
