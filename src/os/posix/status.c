#include "os/status.h"

#include <sys/stat.h>
#include <unistd.h>

#include "os/posix/posix.h"

static enum file_kind kind_of(mode_t mode) {
    switch (mode & S_IFMT) {
    case S_IFREG:
        return FILE_REGULAR;
    case S_IFDIR:
        return FILE_FOLDER;
    case S_IFLNK:
        return FILE_SYMBOLIC_LINK;
    case S_IFIFO:
        return FILE_PIPE;
    case S_IFSOCK:
        return FILE_SOCKET;
    case S_IFBLK:
        return FILE_DISK;
    default:
        return FILE_OTHER;
    }
}

// `result` is that of the call that filled `found`. If the call failed, `*status` is left alone.
static bool translate(int result, const struct stat *found, struct file_status *status) {
    if (result != 0)
        return false;
    *status = (struct file_status){.kind = kind_of(found->st_mode),
                                   .identity = {.volume = found->st_dev, .number = found->st_ino},
                                   .bytes = (uint64_t)found->st_size,
                                   .name_count = found->st_nlink,
                                   .accessed = found->st_atim,
                                   .modified = found->st_mtim,
                                   .changed = found->st_ctim,
                                   .owner = found->st_uid,
                                   .group = found->st_gid,
                                   .mode = found->st_mode};
    return true;
}

bool status_of_file(struct file file, struct file_status *status) {
    struct stat found;
    return translate(fstat(descriptor_of(file), &found), &found, status);
}

bool status_of_target(const char *path, struct file_status *status) {
    struct stat found;
    return translate(stat(path, &found), &found, status);
}

bool status_of_name(const char *path, struct file_status *status) {
    struct stat found;
    return translate(lstat(path, &found), &found, status);
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool is_null_device(const char *path) {
    struct stat found, null;
    return (path ? stat(path, &found) : fstat(STDOUT_FILENO, &found)) == 0 &&
           S_ISCHR(found.st_mode) && stat("/dev/null", &null) == 0 && found.st_rdev == null.st_rdev;
}
