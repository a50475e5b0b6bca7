// What a file's name says, without a look at the file.
#pragma once

#include <stdbool.h>

#include "flacuda.h"
#include "os/files.h"

enum file_kind {
    KIND_OTHER = 0,
    KIND_FLAC = 1,
    KIND_CONTAINER = 2,
    KIND_RAW = 4,
    KIND_DOUBTFUL = 8,    // a container's extension that other kinds of file have too
    KIND_UNREADABLE = 16, // audio that the library cannot read
    KIND_OGG = 32,        // which may or may not hold FLAC
    KIND_SHEET = 64
};

enum file_kind kind_of(const char *path);
// What decoding writes to a file of this name. It is the default for a name that does not say.
flacuda_container container_of(const char *path);

// From the dot on; or the end of a name that has none.
const char *extension_of(const char *path);

// The caller frees these.
char *path_in(const char *folder, const char *name);
char *with_flac_extension(const char *path, bool is_ogg);
char *with_container_extension(const char *path, flacuda_container container);

// Ends the command if the system would take the last name of `path` for another.
void refuse_if_misread(const char *path);
