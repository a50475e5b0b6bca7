#include "os/access.h"

#include <errno.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/bytes.h"

#define ACCESS_LIST_NAME "system.posix_acl_access"

static bool there_is_no_list(void) {
    return errno == ENODATA || errno == EOPNOTSUPP || errno == ENOSYS;
}

void access_read(struct access *access, int fd, const char *path, const struct stat *status) {
    const ssize_t bytes = fd >= 0
                              ? fgetxattr(fd, ACCESS_LIST_NAME, access->list, sizeof access->list)
                              : getxattr(path, ACCESS_LIST_NAME, access->list, sizeof access->list);
    access->mode = status->st_mode & ACCESSPERMS;
    access->group = status->st_gid;
    access->list_bytes = bytes < 0 ? 0 : (size_t)bytes;
    // A list that cannot be read may shut out anybody.
    if (bytes < 0 && !there_is_no_list())
        access->mode &= S_IRWXU;
}

mode_t access_mode_for_any_group(const struct access *access) {
    enum { ENTRY_BYTES = sizeof(struct posix_acl_xattr_entry) };
    mode_t everyone = access->mode & access->mode >> 3 & S_IRWXO;
    for (size_t at = sizeof(struct posix_acl_xattr_header); at + ENTRY_BYTES <= access->list_bytes;
         at += ENTRY_BYTES)
        if (load_le(access->list + at, 2) != ACL_USER_OBJ)
            everyone &= (mode_t)load_le(access->list + at + 2, 2);
    return (access->mode & ~(mode_t)(S_IRWXG | S_IRWXO)) | everyone << 3 | everyone;
}

// Where a file has a list, its group's permissions are a limit on every entry.
void access_narrow(struct access *access, const struct access *limit) {
    const bool names_same_people = access->group == limit->group &&
                                   access->list_bytes == limit->list_bytes &&
                                   memcmp(access->list, limit->list, limit->list_bytes) == 0;
    access->mode &= S_IRWXU | (names_same_people ? limit->mode : access_mode_for_any_group(limit));
}

// The file may have inherited a list from its folder.
static bool set_group_and_list(const struct access *access, int fd) {
    if (fchown(fd, (uid_t)-1, access->group) != 0)
        return false;
    return access->list_bytes
               ? fsetxattr(fd, ACCESS_LIST_NAME, access->list, access->list_bytes, 0) == 0
               : fremovexattr(fd, ACCESS_LIST_NAME) == 0 || there_is_no_list();
}

bool access_apply(const struct access *access, int fd, struct failure *failure) {
    // Where all but the owner are treated alike, a shared folder's choice of group can stand.
    const mode_t for_any_group = access_mode_for_any_group(access);
    const bool treats_all_alike = !access->list_bytes && for_any_group == access->mode;
    const mode_t mode =
        treats_all_alike || set_group_and_list(access, fd) ? access->mode : for_any_group;
    return fchmod(fd, mode) == 0 || errno == EPERM || there_is_no_list() ||
           fail_errno(failure, "cannot set the output's permissions");
}
