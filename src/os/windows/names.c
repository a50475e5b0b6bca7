#include "os/names.h"

#include <stdlib.h>

#include "os/windows/native_path.h"
#include "os/windows/read_only.h"
#include "os/windows/security.h"

// Virus scanners and indexers open a new file for a moment, and meanwhile it cannot be renamed.
enum { PATIENT_TRIES = 20, PAUSE_MS = 50 };

static struct file create(const char *path, const struct access *limit, DWORD attributes) {
    wchar_t *native = native_path(path);
    if (!native)
        return NO_FILE;
    struct security security;
    const HANDLE handle = CreateFileW(native, GENERIC_READ | GENERIC_WRITE, SHARE_ALL,
                                      security_for_new(&security, native, limit, FILE_REGULAR),
                                      CREATE_NEW, attributes | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    free(native);
    return file_of(handle);
}

// A volume without EFS may refuse the attribute, or ignore it.
static struct file create_encrypted(const char *path, const struct access *limit) {
    const struct file file = create(path, limit, FILE_ATTRIBUTE_ENCRYPTED);
    if (file_is_open(file)) {
        struct file_status status;
        if (status_of_file(file, &status) && (status.mode & FILE_ATTRIBUTE_ENCRYPTED))
            return file;
        release(file);
        path_delete(path);
    } else if (!was_unsupported()) {
        return NO_FILE;
    }
    SetLastError(ERROR_ENCRYPTION_FAILED);
    return NO_FILE;
}

struct file file_create(const char *path, struct permissions permissions) {
    return permissions.is_encrypted ? create_encrypted(path, &permissions.limit)
                                    : create(path, &permissions.limit, FILE_ATTRIBUTE_NORMAL);
}

bool nameless_files_work(void) {
    return false;
}

struct file file_create_nameless(const char *folder, struct permissions permissions) {
    (void)folder, (void)permissions;
    SetLastError(ERROR_NOT_SUPPORTED);
    return NO_FILE;
}

bool file_give_name(struct file nameless, const char *path) {
    (void)nameless, (void)path;
    return succeeds(ERROR_NOT_SUPPORTED);
}

// A lock keeps others from reading, so it covers a byte far past the end of any file.
bool file_try_lock(struct file file) {
    OVERLAPPED place = {.OffsetHigh = 1U << 30};
    return LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                      &place) ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

struct file file_open_for_locking(const char *path) {
    const struct file file =
        open_existing(path, GENERIC_READ | GENERIC_WRITE, FILE_FLAG_OPEN_REPARSE_POINT);
    return file_is_open(file) || GetLastError() != ERROR_ACCESS_DENIED
               ? file
               : open_existing(path, GENERIC_READ, FILE_FLAG_OPEN_REPARSE_POINT);
}

// Replacing a file that is open is "access denied".
static bool waits_for_others(unsigned *tries) {
    const DWORD error = GetLastError();
    if ((error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED) ||
        ++*tries == PATIENT_TRIES)
        return false;
    Sleep(PAUSE_MS);
    return true;
}

static bool rename_path(const char *from, const char *to, DWORD flags) {
    wchar_t *source = native_path(from), *target = source ? native_path(to) : NULL;
    bool is_renamed = false;
    for (unsigned tries = 0; target && !(is_renamed = MoveFileExW(source, target, flags));)
        if (!waits_for_others(&tries))
            break;
    free(source);
    free(target);
    return is_renamed;
}

bool path_rename_replacing(const char *from, const char *to) {
    const bool was_read_only = path_set_read_only(to, false);
    const bool is_renamed = rename_path(from, to, MOVEFILE_REPLACE_EXISTING);
    if (!is_renamed && was_read_only)
        path_set_read_only(to, true);
    return is_renamed;
}

bool path_rename_without_replacing(const char *from, const char *to) {
    return rename_path(from, to, 0);
}

bool path_delete(const char *path) {
    wchar_t *native = native_path(path);
    if (!native)
        return false;
    const bool was_read_only = path_set_read_only(path, false);
    bool is_deleted;
    for (unsigned tries = 0; !(is_deleted = DeleteFileW(native));)
        if (!waits_for_others(&tries))
            break;
    if (!is_deleted && was_read_only)
        path_set_read_only(path, true);
    free(native);
    return is_deleted;
}

char *path_resolve(const char *path) {
    return true_path(path);
}
