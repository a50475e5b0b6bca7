// An input as a file: opening it, noticing that it changed, and deleting it.
#pragma once

#include <stdatomic.h>
#include <sys/stat.h>

#include "base/failure.h"

struct original {
    const char *path; // NULL for standard input
    int fd;
    bool is_missing;
    struct stat status; // from before the first read
};

// Call original_close afterwards, even on failure.
bool original_open(struct original *original, const char *path, struct failure *failure);
// SMB refuses to replace a file that is open, and NFS and FUSE only hide one that is deleted.
void original_close(struct original *original);

// A FIFO looks empty until its writer has come. Call this before reading.
bool original_wait_for_writer(const struct original *original, const atomic_bool *cancelled,
                              struct failure *failure);

// Whether it is a regular file that was given by name.
bool original_is_named_file(const struct original *original);

// Whether it was named through a symbolic link, or has other hard links.
bool original_is_linked(const struct original *original);

// Fails if its size or modification time has changed.
bool original_check_unchanged(const struct original *original, struct failure *failure);

// Fails if anything at all was done to it, or if `path` no longer names it.
bool original_check_untouched(const struct original *original, const char *path,
                              struct failure *failure);

// Closes it first.
bool original_delete(struct original *original, struct failure *failure);
