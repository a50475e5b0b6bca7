#include "os/access.h"

#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/bytes.h"
#include "os/posix/posix.h"

#define ACCESS_LIST_NAME "system.posix_acl_access"

// An entry of a list is a kind, its rights and an ID.
enum {
    FIRST_ENTRY = sizeof(struct posix_acl_xattr_header),
    ENTRY_BYTES = sizeof(struct posix_acl_xattr_entry),
    RIGHTS_AT = 2,
};

static bool there_is_no_list(void) {
    return errno == ENODATA || was_unsupported();
}

// `list_bytes` is the result of the call that read the list.
static void describe(struct access *access, const struct file_status *status, ssize_t list_bytes) {
    access->mode = status->mode & ACCESSPERMS;
    access->owner = status->owner;
    access->group = status->group;
    access->list_bytes = list_bytes < 0 ? 0 : (size_t)list_bytes;
    // A list that cannot be read may shut out anybody.
    if (list_bytes < 0 && !there_is_no_list())
        access->mode &= S_IRWXU;
}

void access_of_file(struct file file, const struct file_status *status, struct access *access) {
    describe(access, status,
             fgetxattr(descriptor_of(file), ACCESS_LIST_NAME, access->list, sizeof access->list));
}

void access_of_path(const char *path, const struct file_status *status, struct access *access) {
    describe(access, status, getxattr(path, ACCESS_LIST_NAME, access->list, sizeof access->list));
}

void access_through_folder(const char *path, const struct file_status *status,
                           struct access *access) {
    access_of_path(path, status, access);
    access->mode = (access->mode & (S_IXUSR | S_IXGRP | S_IXOTH)) * S_IRWXO;
    for (size_t at = FIRST_ENTRY; at + ENTRY_BYTES <= access->list_bytes; at += ENTRY_BYTES) {
        uint8_t *rights = access->list + at + RIGHTS_AT;
        store_le(rights, load_le(rights, 2) & ACL_EXECUTE ? S_IRWXO : 0, 2);
    }
}

// The mode that gives nobody more than `access` does, whatever group a file has.
static mode_t mode_for_any_group(const struct access *access) {
    mode_t everyone = access->mode & access->mode >> 3 & S_IRWXO;
    for (size_t at = FIRST_ENTRY; at + ENTRY_BYTES <= access->list_bytes; at += ENTRY_BYTES)
        if (load_le(access->list + at, 2) != ACL_USER_OBJ)
            everyone &= (mode_t)load_le(access->list + at + RIGHTS_AT, 2);
    return (access->mode & ~(mode_t)(S_IRWXG | S_IRWXO)) | everyone << 3 | everyone;
}

// Where a file has a list, its group's permissions are a limit on every entry.
static mode_t mode_within(const struct access *access, const struct access *limit) {
    const bool names_same_people = access->group == limit->group &&
                                   access->list_bytes == limit->list_bytes &&
                                   memcmp(access->list, limit->list, limit->list_bytes) == 0;
    return access->mode & (S_IRWXU | (names_same_people ? limit->mode : mode_for_any_group(limit)));
}

void access_narrow(struct access *access, const struct access *limit) {
    access->mode = mode_within(access, limit);
}

bool access_is_within(const struct access *access, const struct access *limit) {
    const bool admits_owner = access->owner == limit->owner || access->owner == geteuid() ||
                              (mode_for_any_group(limit) & S_IRWXO) == S_IRWXO;
    return admits_owner && mode_within(access, limit) == access->mode;
}

// Where `access` has no list, this removes any that the file inherited from its folder.
static bool set_group_and_list(const struct access *access, int fd) {
    if (fchown(fd, (uid_t)-1, access->group) != 0)
        return false;
    return access->list_bytes
               ? fsetxattr(fd, ACCESS_LIST_NAME, access->list, access->list_bytes, 0) == 0
               : fremovexattr(fd, ACCESS_LIST_NAME) == 0 || there_is_no_list();
}

bool access_apply(const struct access *access, struct file file, struct failure *failure) {
    const int fd = descriptor_of(file);
    // Where the group has no rights of its own, the file may keep the group that its folder gave
    // it.
    const mode_t for_any_group = mode_for_any_group(access);
    const bool treats_all_alike = !access->list_bytes && for_any_group == access->mode;
    const mode_t mode =
        treats_all_alike || set_group_and_list(access, fd) ? access->mode : for_any_group;
    return fchmod(fd, mode) == 0 || errno == EPERM || there_is_no_list() ||
           fail_os(failure, "cannot set the output's permissions");
}

struct permissions permissions_for_everyone(void) {
    return (struct permissions){DEFFILEMODE};
}

struct permissions permissions_for_owner(void) {
    return (struct permissions){S_IRUSR | S_IWUSR};
}

struct permissions permissions_within(const struct access *limit) {
    return (struct permissions){(mode_for_any_group(limit) & DEFFILEMODE) | S_IRUSR | S_IWUSR};
}

// Here encryption belongs to a whole volume or folder, and no single file can ask for it.
void permissions_keep_encryption(struct permissions *permissions, const struct file_status *of) {
    (void)permissions, (void)of;
}
