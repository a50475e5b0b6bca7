#include "files/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/access.h"

// Where the name that ends at `end` starts.
static size_t name_start(const char *path, size_t end) {
    while (end && path[end - 1] != '/')
        end--;
    return end;
}

size_t folder_length(const char *path) {
    return name_start(path, strlen(path));
}

static const char *leading_folder(const char *path, size_t length, char folder[PATH_MAX]) {
    snprintf(folder, PATH_MAX, "%.*s", length ? (int)length : 1, length ? path : ".");
    return folder;
}

const char *folder_of(const char *path, char folder[PATH_MAX]) {
    return leading_folder(path, folder_length(path), folder);
}

// The last name in the first `length` bytes of a path, without the slashes after it.
struct name {
    size_t start, end;
};

static struct name last_name(const char *path, size_t length) {
    while (length && path[length - 1] == '/')
        length--;
    return (struct name){name_start(path, length), length};
}

// A mirror repeats the last folders of the input's path, under a root with a name of its own. This
// finds the input's folder that the first `length` bytes of `path` stand for, if there is one.
static bool find_mirrored(const char *path, size_t length, const char *input,
                          char folder[PATH_MAX]) {
    size_t ours = folder_length(path), theirs = folder_length(input);
    while (last_name(path, ours).end > last_name(path, length).end) {
        const struct name a = last_name(path, ours), b = last_name(input, theirs);
        if (a.end - a.start != b.end - b.start ||
            memcmp(path + a.start, input + b.start, a.end - a.start) != 0)
            return false;
        ours = a.start;
        theirs = b.start;
    }
    leading_folder(input, theirs, folder);
    return true;
}

// The umask has had its say in mkdir, and the folder may have inherited the set-group-ID bit.
static bool limit_access(const char *folder, struct access *access, struct failure *failure) {
    const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat status;
    bool ok = fd >= 0 && fstat(fd, &status) == 0;
    if (ok)
        access->mode = status.st_mode & (ACCESSPERMS | S_ISGID);
    ok = ok ? access_apply(access, fd, failure)
            : fail_errno(failure, "cannot create the folder %s", folder);
    if (fd >= 0)
        close(fd);
    return ok;
}

static bool create_folder(const char *path, size_t length, const char *input,
                          struct failure *failure) {
    char folder[PATH_MAX];
    struct stat status;
    struct access access = {.mode = ACCESSPERMS};
    const bool is_mirror =
        input && find_mirrored(path, length, input, folder) && stat(folder, &status) == 0;
    if (is_mirror)
        access_read(&access, -1, folder, &status);
    // The input's folder may be read-only, as on a disc, but this one is about to be written to.
    if (mkdir(leading_folder(path, length, folder), access.mode | S_IRWXU) != 0)
        return errno == EEXIST || fail_errno(failure, "cannot create the folder %s", folder);
    return !is_mirror || limit_access(folder, &access, failure);
}

bool create_folders_to(const char *path, const char *input, struct failure *failure) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (!create_folder(path, (size_t)(slash + 1 - path), input, failure))
            return false;
    return true;
}

// Returns 0 or an errno.
static int sync_folder(const char *folder) {
    const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    const int error = fsync(fd) == 0 ? 0 : errno;
    close(fd);
    // Network and FUSE file systems answer so where folders have nothing to sync.
    return error == EINVAL || error == EOPNOTSUPP || error == ENOSYS ? 0 : error;
}

bool sync_folder_of(const char *path, bool whole_way, struct failure *failure) {
    char folder[PATH_MAX];
    const size_t own_length = folder_length(path);
    for (size_t length = whole_way ? 0 : own_length; length <= own_length; length++) {
        if (length ? path[length - 1] != '/' : path[0] == '/')
            continue;
        errno = sync_folder(leading_folder(path, length, folder));
        // Far up the way lie other people's folders and read-only volumes, where nothing is new.
        const bool is_foreign = errno == EACCES || errno == EROFS;
        if (errno && (length == own_length || !is_foreign))
            return fail_errno(failure, "cannot sync the folder %s", folder);
    }
    return true;
}
