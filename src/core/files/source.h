// An input as a file: opening it, noticing that it changed, and deleting it.
#pragma once

#include <stdatomic.h>
#include <sys/stat.h>

#include "base/failure.h"

struct source {
    const char *path; // NULL for standard input
    int fd;
    struct stat status; // from before the first read
};

// Call source_close afterwards, even on failure.
bool source_open(struct source *source, const char *path, struct failure *failure);
void source_close(struct source *source);

// A FIFO looks empty until its writer has come. Call this before reading.
bool source_wait_for_writer(const struct source *source, const atomic_bool *cancelled,
                            struct failure *failure);

// Whether it is a regular file that was given by name.
bool source_is_named_file(const struct source *source);

// Whether it was named through a symbolic link, or has other hard links.
bool source_is_linked(const struct source *source);

// Fails if its size or modification time has changed.
bool source_check_unchanged(const struct source *source, struct failure *failure);

// Fails if anything at all was done to it, or if `path` no longer names it.
bool source_check_untouched(const struct source *source, const char *path, struct failure *failure);

bool source_delete(const struct source *source, struct failure *failure);
