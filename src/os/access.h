// Who may use a file or a folder: its permissions, its group and its access control list.
#pragma once

#include <stdint.h>
#include <sys/stat.h>

#include "base/failure.h"

struct access {
    mode_t mode;
    gid_t group;
    size_t list_bytes; // 0 if the permissions say it all
    uint8_t list[4096];
};

// Of the open file, or if `fd` is negative, of the one at `path`. `status` is that file's.
void access_read(struct access *access, int fd, const char *path, const struct stat *status);

// The permissions that give nobody more than `access` does, whatever group a file has.
mode_t access_mode_for_any_group(const struct access *access);

// Takes away whatever `limit` does not allow to the group and to others.
void access_narrow(struct access *access, const struct access *limit);

// Where the file cannot have this group or list, it gets access_mode_for_any_group. This succeeds
// on file systems, such as FAT, that have no permissions.
bool access_apply(const struct access *access, int fd, struct failure *failure);
