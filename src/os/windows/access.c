#include "os/access.h"

#include "os/windows/access_list.h"
#include "os/windows/native_path.h"
#include "os/windows/read_only.h"
#include "os/windows/security.h"

void access_of_file(struct file file, const struct file_status *status, struct access *access) {
    access->is_read_only = status->mode & FILE_ATTRIBUTE_READONLY;
    security_read(file, access);
}

void access_of_path(const char *path, const struct file_status *status, struct access *access) {
    const struct file file = open_existing(path, READ_CONTROL, 0);
    access_of_file(file, status, access);
    release(file);
}

// Everybody may pass through any folder. A private one's files are private by their own lists.
void access_through_folder(const char *path, const struct file_status *status,
                           struct access *access) {
    (void)path, (void)status;
    *access = permissions_for_everyone().limit;
}

void access_narrow(struct access *access, const struct access *limit) {
    list_narrow(access, limit);
}

bool access_is_within(const struct access *access, const struct access *limit) {
    return list_is_within(access, limit);
}

// A network drive may let nobody edit a list. The file then keeps the one it was created with.
bool access_apply(const struct access *access, struct file file, struct failure *failure) {
    if (!security_write(file, access) && GetLastError() != ERROR_ACCESS_DENIED &&
        !was_unsupported())
        return fail_os(failure, "cannot set the output's permissions");
    file_set_read_only(file, access->is_read_only);
    return true;
}

struct permissions permissions_for_everyone(void) {
    struct permissions permissions = {0};
    list_for_everyone(&permissions.limit);
    return permissions;
}

struct permissions permissions_for_owner(void) {
    return (struct permissions){0};
}

struct permissions permissions_within(const struct access *limit) {
    return (struct permissions){.limit = *limit};
}

void permissions_keep_encryption(struct permissions *permissions, const struct file_status *of) {
    if (of->mode & FILE_ATTRIBUTE_ENCRYPTED)
        permissions->is_encrypted = true;
}
