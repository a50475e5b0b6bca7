// The read-only attribute. On POSIX such a file can still be synced, replaced and deleted; here the
// attribute has to come off first.
#pragma once

#include "os/windows/win32.h"

// These two return whether they changed the attribute, and keep the cause of an earlier failure.
bool file_set_read_only(struct file file, bool is_read_only);
bool path_set_read_only(const char *path, bool is_read_only);
