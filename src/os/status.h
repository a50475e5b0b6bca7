// What the system knows of a file: its kind, its identity, its size and its times.
#pragma once

#include <time.h>

#include "base/portable.h"
#include "os/file.h"

enum file_kind {
    FILE_OTHER, // such as a terminal
    FILE_REGULAR,
    FILE_FOLDER,
    FILE_SYMBOLIC_LINK,
    FILE_PIPE,
    FILE_SOCKET,
    FILE_DISK, // a block device
};

// A path can be spelled in many ways, and a file can have several. Only this tells files apart.
struct file_identity {
    uint64_t volume, number;
    uint64_t extension; // of a number that needs more than 64 bits
};

struct file_status {
    enum file_kind kind;
    struct file_identity identity;
    uint64_t bytes;
    uint64_t name_count; // its hard links
    struct timespec accessed, modified;
    struct timespec changed;     // in any way, its permissions and its names included
    uint32_t owner, group, mode; // for src/os alone
};

// These three leave `*status` alone if they fail.
bool status_of_file(struct file file, struct file_status *status);
// Of the file that `path` leads to, through any symbolic link.
bool status_of_target(const char *path, struct file_status *status);
// Of what has the name `path`, which may be a symbolic link.
bool status_of_name(const char *path, struct file_status *status);

// Whether `path` leads to a file.
bool path_exists(const char *path);

// Whether `path`, or standard output if that is NULL, is the device that discards all it is given.
bool is_null_device(const char *path);

static inline int compare_identities(struct file_identity a, struct file_identity b) {
    if (a.volume != b.volume)
        return COMPARE(a.volume, b.volume);
    return a.number != b.number ? COMPARE(a.number, b.number) : COMPARE(a.extension, b.extension);
}

static inline int compare_times(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? COMPARE(a.tv_sec, b.tv_sec) : COMPARE(a.tv_nsec, b.tv_nsec);
}

static inline bool same_file(const struct file_status *a, const struct file_status *b) {
    return compare_identities(a->identity, b->identity) == 0;
}

static inline bool same_size_and_time(const struct file_status *a, const struct file_status *b) {
    return a->bytes == b->bytes && compare_times(a->modified, b->modified) == 0;
}

// A tagger can put the modification time back, but not the time of the last change.
static inline bool is_untouched(const struct file_status *now, const struct file_status *before) {
    return same_file(now, before) && same_size_and_time(now, before) &&
           compare_times(now->changed, before->changed) == 0;
}
