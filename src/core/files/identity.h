// Names can be spelled in many ways; only the device and the inode tell which file is meant.
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

static inline bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// Whether `path` itself, and not a link from there, is the open file.
static inline bool path_names(const char *path, int fd) {
    struct stat named, opened;
    return lstat(path, &named) == 0 && fstat(fd, &opened) == 0 && same_file(&named, &opened);
}
