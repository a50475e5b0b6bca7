#include "os/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/ascii.h"
#include "os/posix/posix.h"

static struct file open_folder(const char *path) {
    return (struct file){open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
}

static bool fail_to_create(const char *path, struct failure *failure) {
    return fail_os(failure, "cannot create the folder %s", path);
}

// Gives a new folder the group and the list of `access`. It keeps the mode that it was created
// with, which the umask has narrowed, and which may have the set-group-ID bit of the folder above.
static bool limit_access(const char *path, struct access access, struct failure *failure) {
    struct file folder = open_folder(path);
    struct file_status status;
    bool ok = file_is_open(folder) && status_of_file(folder, &status);
    if (ok)
        access.mode = status.mode & (ACCESSPERMS | S_ISGID);
    ok = ok ? access_apply(&access, folder, failure) : fail_to_create(path, failure);
    file_close(&folder);
    return ok;
}

bool folder_create(const char *path, const struct access *limit, struct failure *failure) {
    if (mkdir(path, limit ? limit->mode | S_IRWXU : ACCESSPERMS) != 0)
        return errno == EEXIST || fail_to_create(path, failure);
    return !limit || limit_access(path, *limit, failure);
}

void folder_match_case(const char *path, char *name) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (ascii_equal_any_case(entry->d_name, name))
            memcpy(name, entry->d_name, strlen(name) + 1);
    closedir(folder);
}

bool folder_sync(const char *path) {
    struct file folder = open_folder(path);
    if (!file_is_open(folder))
        return false;
    // Network and FUSE file systems give these errors where folders need no syncing.
    const bool is_synced =
        fsync(descriptor_of(folder)) == 0 || errno == EINVAL || was_unsupported();
    const int error = errno;
    file_close(&folder);
    errno = error;
    return is_synced;
}
