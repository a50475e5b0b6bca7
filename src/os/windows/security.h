// Between our access lists and the system's security descriptors.
//
// A folder does not keep people from the files in it. It hands down entries to them, and does so
// again whenever its own list is edited. So a file is left to inherit only where that lets in
// nobody who should be kept out.
#pragma once

#include "os/status.h"
#include "os/system.h"
#include "os/windows/win32.h"

// Where the list cannot be read, the result has no entries. `file` need not be open.
void security_read(struct file file, struct access *list);

// Holds what the functions below return.
struct security {
    SECURITY_ATTRIBUTES attributes;
    SECURITY_DESCRIPTOR descriptor;
    union {
        ACL acl;
        uint8_t room[2 * sizeof(struct access)];
    };
};

// To create a file or a folder that gets what its folder hands down, as far as `limit` allows.
SECURITY_ATTRIBUTES *security_for_new(struct security *security, const wchar_t *path,
                                      const struct access *limit, enum file_kind kind);

// Gives the file the list's own entries, and those inherited ones that its folder hands down too.
bool security_write(struct file file, const struct access *list);
