// Copying what a file has besides its contents and its permissions.
#pragma once

#include "os/status.h"

// This succeeds on file systems that cannot set a file's times.
bool copy_times(const struct file_status *from, struct file to, struct failure *failure);

// Copies the owner, the group and the extended attributes. `status` is that of `from`. This may
// change the permissions, so call access_apply afterwards, even on failure.
bool copy_ownership(struct file from, const struct file_status *status, struct file to,
                    struct failure *failure);
