#include "os/attributes.h"

#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "os/posix/posix.h"

bool copy_times(const struct file_status *from, struct file to, struct failure *failure) {
    const struct timespec times[] = {from->accessed, from->modified};
    return futimens(descriptor_of(to), times) == 0 || errno == EPERM || was_unsupported() ||
           fail_os(failure, "cannot set the output's modification time");
}

static bool copy_owner(const struct file_status *from, struct file to, struct failure *failure) {
    struct file_status now;
    if (status_of_file(to, &now) && now.owner == from->owner && now.group == from->group)
        return true;
    return fchown(descriptor_of(to), from->owner, from->group) == 0 ||
           fail_os(failure, "cannot keep the file's owner and group");
}

struct attribute_buffers {
    char names[XATTR_LIST_MAX];
    char wanted[XATTR_SIZE_MAX], present[XATTR_SIZE_MAX];
};

// Even its owner cannot set a read-only file's attributes. An access control list that was copied a
// moment ago may have made the file so.
static void let_owner_write(int fd) {
    struct stat status;
    if (fstat(fd, &status) == 0 && !(status.st_mode & S_IWUSR))
        fchmod(fd, status.st_mode | S_IWUSR);
}

static bool copy_extended_attribute(int from, int to, const char *name,
                                    struct attribute_buffers *buffers) {
    const ssize_t bytes = fgetxattr(from, name, buffers->wanted, sizeof buffers->wanted);
    if (bytes < 0)
        return false;
    // A security label is usually right already, and setting it may be forbidden.
    if (fgetxattr(to, name, buffers->present, sizeof buffers->present) == bytes &&
        memcmp(buffers->wanted, buffers->present, (size_t)bytes) == 0)
        return true;
    let_owner_write(to);
    return fsetxattr(to, name, buffers->wanted, (size_t)bytes, 0) == 0;
}

static bool copy_extended_attributes(int from, int to, struct attribute_buffers *buffers,
                                     struct failure *failure) {
    const ssize_t bytes = flistxattr(from, buffers->names, sizeof buffers->names);
    if (bytes < 0)
        return was_unsupported() || fail_os(failure, "cannot list the extended attributes");
    for (const char *name = buffers->names; name < buffers->names + bytes; name += strlen(name) + 1)
        if (!copy_extended_attribute(from, to, name, buffers))
            return fail_os(failure, "cannot keep the extended attribute %s", name);
    return true;
}

bool copy_ownership(struct file from, const struct file_status *status, struct file to,
                    struct failure *failure) {
    struct attribute_buffers *buffers = malloc(sizeof *buffers);
    if (!buffers)
        return fail_out_of_memory(failure);
    const bool copied =
        copy_owner(status, to, failure) &&
        copy_extended_attributes(descriptor_of(from), descriptor_of(to), buffers, failure);
    free(buffers);
    return copied;
}
