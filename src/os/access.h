// Who may use a file or a folder. Only src/os looks inside these structs.
#pragma once

#include "os/status.h"
#include "os/system.h"

// A struct access is the permissions, the group and the access control list of a file that exists.

// `status` is that of the same file. These cannot fail: where the list cannot be read, the result
// lets in the owner alone.
void access_of_file(struct file file, const struct file_status *status, struct access *access);
void access_of_path(const char *path, const struct file_status *status, struct access *access);
// The limit that a folder sets on the files in it: all rights for those who may enter, or else
// none.
void access_through_folder(const char *path, const struct file_status *status,
                           struct access *access);

// Takes away whatever `limit` does not allow to people other than the owner.
void access_narrow(struct access *access, const struct access *limit);
// Whether `access` allows nothing that `limit` does not, except to this process's user.
bool access_is_within(const struct access *access, const struct access *limit);

// A file that cannot have this group or list gets permissions that let nobody else in. This
// succeeds on file systems, such as FAT, that have no permissions.
bool access_apply(const struct access *access, struct file file, struct failure *failure);

// These are what a file is created with. The user's defaults, such as the umask, may narrow them.
struct permissions permissions_for_everyone(void);
struct permissions permissions_for_owner(void);
// For the owner, and for nobody whom `limit` keeps out, whatever group the new file gets.
struct permissions permissions_within(const struct access *limit);
// If the system encrypts that file by itself, as Windows' EFS does, the new file is encrypted from
// its first byte, or is not created.
void permissions_keep_encryption(struct permissions *permissions, const struct file_status *of);
