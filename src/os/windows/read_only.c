#include "os/windows/read_only.h"

#include "os/windows/native_path.h"

enum { ATTRIBUTE_RIGHTS = FILE_READ_ATTRIBUTES | FILE_WRITE_ATTRIBUTES };

// Closes the file, and makes `cause` the last error again.
static bool set_and_release(struct file file, bool is_read_only, DWORD cause) {
    FILE_BASIC_INFO now;
    bool changes = file_is_open(file) &&
                   GetFileInformationByHandleEx(handle_of(file), FileBasicInfo, &now, sizeof now) &&
                   (bool)(now.FileAttributes & FILE_ATTRIBUTE_READONLY) != is_read_only;
    if (changes) {
        // Zero stands for no change, in the times and in the attributes.
        FILE_BASIC_INFO wanted = {.FileAttributes = (now.FileAttributes ^ FILE_ATTRIBUTE_READONLY) |
                                                    FILE_ATTRIBUTE_NORMAL};
        changes =
            SetFileInformationByHandle(handle_of(file), FileBasicInfo, &wanted, sizeof wanted);
    }
    release(file);
    SetLastError(cause);
    return changes;
}

bool file_set_read_only(struct file file, bool is_read_only) {
    const DWORD cause = GetLastError();
    return set_and_release(reopen(file, ATTRIBUTE_RIGHTS), is_read_only, cause);
}

bool path_set_read_only(const char *path, bool is_read_only) {
    const DWORD cause = GetLastError();
    return set_and_release(open_existing(path, ATTRIBUTE_RIGHTS, FILE_FLAG_OPEN_REPARSE_POINT),
                           is_read_only, cause);
}
