// Names can be spelled in many ways; only the device and the inode tell which file is meant.
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

static inline bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static inline int compare_times(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? (a.tv_sec > b.tv_sec) - (a.tv_sec < b.tv_sec)
                                : (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

static inline bool same_contents(const struct stat *a, const struct stat *b) {
    return a->st_size == b->st_size && compare_times(a->st_mtim, b->st_mtim) == 0;
}

// Taggers can put the modification time back, but not the time of the last status change.
static inline bool is_untouched(const struct stat *now, const struct stat *before) {
    return same_file(now, before) && same_contents(now, before) &&
           compare_times(now->st_ctim, before->st_ctim) == 0;
}

// Whether `path` itself, and not a link from there, is this file.
static inline bool path_names(const char *path, const struct stat *file) {
    struct stat named;
    return lstat(path, &named) == 0 && same_file(&named, file);
}
