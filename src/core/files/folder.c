#include "core/files/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static const char *leading_folder(const char *path, size_t length, char folder[PATH_MAX]) {
    snprintf(folder, PATH_MAX, "%.*s", length ? (int)length : 1, length ? path : ".");
    return folder;
}

const char *folder_of(const char *path, char folder[PATH_MAX]) {
    return leading_folder(path, folder_length(path), folder);
}

bool create_folders_to(const char *path, struct failure *failure) {
    char folder[PATH_MAX];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (mkdir(leading_folder(path, (size_t)(slash + 1 - path), folder), 0777) != 0 &&
            errno != EEXIST)
            return fail_errno(failure, "cannot create the folder %s", folder);
    return true;
}

// Returns 0 or an errno.
static int sync_folder(const char *folder) {
    const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    const int error = fsync(fd) == 0 ? 0 : errno;
    close(fd);
    return error;
}

bool sync_folder_of(const char *path, bool whole_way, struct failure *failure) {
    char folder[PATH_MAX];
    const size_t own_length = folder_length(path);
    for (size_t length = whole_way ? 0 : own_length; length <= own_length; length++) {
        if (length ? path[length - 1] != '/' : path[0] == '/')
            continue;
        errno = sync_folder(leading_folder(path, length, folder));
        // Far up the way lie other people's folders and read-only volumes, where nothing is new.
        const bool is_foreign = errno == EACCES || errno == EINVAL || errno == EROFS;
        if (errno && (length == own_length || !is_foreign))
            return fail_errno(failure, "cannot sync the folder %s", folder);
    }
    return true;
}
