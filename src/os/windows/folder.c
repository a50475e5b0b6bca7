#include "os/folder.h"

#include <stdlib.h>

#include "os/windows/native_path.h"
#include "os/windows/security.h"

bool folder_create(const char *path, const struct access *limit, struct failure *failure) {
    if (path_exists(path)) // a file server may forbid creating it, and not say that it is there
        return true;
    wchar_t *native = native_path(path);
    struct security security;
    const bool is_created =
        native &&
        CreateDirectoryW(native,
                         limit ? security_for_new(&security, native, limit, FILE_FOLDER) : NULL);
    free(native);
    return is_created || os_last_error() == OS_ERROR_EXISTS ||
           fail_os(failure, "cannot create the folder %s", path);
}

// The system has tried every case already.
void folder_match_case(const char *path, char *name) {
    (void)path, (void)name;
}

// Flushing takes the right to add a file or a folder, and a user may have only one of the two.
bool folder_sync(const char *path) {
    struct file folder = open_existing(path, FILE_ADD_FILE, 0);
    if (!file_is_open(folder))
        folder = open_existing(path, FILE_ADD_SUBDIRECTORY, 0);
    if (!file_is_open(folder))
        return false;
    // Network drives refuse in these ways, where folders need no syncing.
    const bool is_synced = FlushFileBuffers(handle_of(folder)) || was_unsupported() ||
                           GetLastError() == ERROR_ACCESS_DENIED;
    release(folder);
    return is_synced;
}
