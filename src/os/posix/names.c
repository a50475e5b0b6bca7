#include "os/names.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "os/posix/posix.h"

// Without special rights, a nameless file can be linked only through its entry here.
#define DESCRIPTOR_FOLDER "/proc/thread-self/fd"

struct file file_create(const char *path, struct permissions permissions) {
    return (struct file){open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, permissions.mode)};
}

struct file file_create_nameless(const char *folder, struct permissions permissions) {
    return (struct file){open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, permissions.mode)};
}

bool nameless_files_work(void) {
    return access(DESCRIPTOR_FOLDER, X_OK) == 0;
}

bool file_give_name(struct file nameless, const char *path) {
    char entry[sizeof DESCRIPTOR_FOLDER + 16];
    snprintf(entry, sizeof entry, DESCRIPTOR_FOLDER "/%d", descriptor_of(nameless));
    return linkat(AT_FDCWD, entry, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

bool file_try_lock(struct file file) {
    return flock(descriptor_of(file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

// NFS locks only what is open for writing, but the file may be read-only.
struct file file_open_for_locking(const char *path) {
    const int flags = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    const int fd = open(path, O_RDWR | flags);
    return (struct file){fd < 0 && errno == EACCES ? open(path, O_RDONLY | flags) : fd};
}

bool path_rename_replacing(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool path_rename_without_replacing(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;
    if (errno != EINVAL && errno != ENOSYS)
        return false;
    // NFS has no such rename, but it has links.
    if (link(from, to) == 0) {
        unlink(from);
        return true;
    }
    if (errno != EPERM && !was_unsupported())
        return false;
    // Some FUSE file systems have neither. There, only a lock of the caller's can keep others from
    // taking the name between the look and the rename.
    if (faccessat(AT_FDCWD, to, F_OK, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT && rename(from, to) == 0;
    errno = EEXIST;
    return false;
}

bool path_delete(const char *path) {
    return unlink(path) == 0;
}

char *path_resolve(const char *path) {
    return realpath(path, NULL);
}
