// The folders on the way to a file. Every path here is shorter than PATH_MAX.
#pragma once

#include <limits.h>

#include "base/failure.h"

// The length of what precedes the file's own name, the last slash included.
size_t folder_length(const char *path);

// Writes the name of the folder that holds `path` to `folder`, and returns that.
const char *folder_of(const char *path, char folder[PATH_MAX]);

// Each new folder that mirrors one on the way to `input`, which may be NULL, is open to no more
// people than that one.
bool create_folders_to(const char *path, const char *input, struct failure *failure);

// Makes the file's name last through a power cut. Where the folders on the way may be new too,
// `whole_way` does the same for their names.
bool sync_folder_of(const char *path, bool whole_way, struct failure *failure);
