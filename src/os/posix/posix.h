// What the POSIX sources share.
#pragma once

#include <errno.h>

#include "os/handle.h"

static inline int descriptor_of(struct file file) {
    return (int)file.handle;
}

// Whether the last call failed because the kernel or the file system has no such feature.
static inline bool was_unsupported(void) {
    return errno == EOPNOTSUPP || errno == ENOSYS;
}
