// The folders on the way to an output. Every path here is shorter than PATH_BYTES.
#pragma once

#include "os/folder.h"

// The length of what precedes the file's own name, the last separator included.
size_t folder_length(const char *path);

// Writes the path of the folder that holds `path` to `folder`, and returns `folder`.
const char *folder_of(const char *path, char folder[PATH_BYTES]);

// Creates the folders that are missing on the way to `path`. One that mirrors a folder on the way
// to `input` is open to no more people than the folder that it mirrors. `input` may be NULL.
bool create_folders_to(const char *path, const char *input, struct failure *failure);

// Makes the file's name last through a power cut. Where the folders on the way may be new too,
// `whole_way` does the same for their names.
bool sync_folder_of(const char *path, bool whole_way, struct failure *failure);
