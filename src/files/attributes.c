#include "files/attributes.h"

#include <errno.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

bool copy_times(const struct original *from, int to, struct failure *failure) {
    const struct timespec times[] = {from->status.st_atim, from->status.st_mtim};
    return futimens(to, times) == 0 || errno == EPERM || errno == EOPNOTSUPP || errno == ENOSYS ||
           fail_errno(failure, "cannot set the output's modification time");
}

static bool copy_owner(const struct stat *wanted, int to, struct failure *failure) {
    struct stat now;
    if (fstat(to, &now) == 0 && now.st_uid == wanted->st_uid && now.st_gid == wanted->st_gid)
        return true;
    return fchown(to, wanted->st_uid, wanted->st_gid) == 0 ||
           fail_errno(failure, "cannot keep the file's owner and group");
}

struct attribute_buffers {
    char names[XATTR_LIST_MAX];
    char wanted[XATTR_SIZE_MAX], present[XATTR_SIZE_MAX];
};

static bool copy_extended_attribute(int from, int to, const char *name,
                                    struct attribute_buffers *buffers) {
    const ssize_t bytes = fgetxattr(from, name, buffers->wanted, sizeof buffers->wanted);
    if (bytes < 0)
        return false;
    // A security label is usually right already, and setting it may be forbidden.
    if (fgetxattr(to, name, buffers->present, sizeof buffers->present) == bytes &&
        memcmp(buffers->wanted, buffers->present, (size_t)bytes) == 0)
        return true;
    return fsetxattr(to, name, buffers->wanted, (size_t)bytes, 0) == 0;
}

static bool copy_extended_attributes(int from, int to, struct attribute_buffers *buffers,
                                     struct failure *failure) {
    const ssize_t bytes = flistxattr(from, buffers->names, sizeof buffers->names);
    if (bytes < 0)
        return errno == EOPNOTSUPP || errno == ENOSYS ||
               fail_errno(failure, "cannot list the extended attributes");
    for (const char *name = buffers->names; name < buffers->names + bytes; name += strlen(name) + 1)
        if (!copy_extended_attribute(from, to, name, buffers))
            return fail_errno(failure, "cannot keep the extended attribute %s", name);
    return true;
}

bool copy_ownership(const struct original *from, int to, struct failure *failure) {
    struct attribute_buffers *buffers = malloc(sizeof *buffers);
    if (!buffers)
        return fail_out_of_memory(failure);
    const bool copied = copy_owner(&from->status, to, failure) &&
                        copy_extended_attributes(from->fd, to, buffers, failure);
    free(buffers);
    return copied;
}
