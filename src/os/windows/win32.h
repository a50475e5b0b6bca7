// What the Windows sources share. They leave the cause of a failure for GetLastError.
#pragma once

#include <errno.h>
#include <windows.h>

#include "os/handle.h"

// As on POSIX, others may read, write, rename and delete a file that we have open.
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

// One read or write counts its bytes in 32 bits, and a network drive refuses far fewer.
enum { MAX_TRANSFER_BYTES = 16 << 20 };

static inline HANDLE handle_of(struct file file) {
    return (HANDLE)file.handle;
}

// INVALID_HANDLE_VALUE becomes NO_FILE.
static inline struct file file_of(HANDLE handle) {
    return (struct file){(intptr_t)handle};
}

// The same file with other rights.
static inline struct file reopen(struct file file, DWORD rights) {
    return file_of(ReOpenFile(handle_of(file), rights, SHARE_ALL, 0));
}

// It keeps the cause of an earlier failure. The file need not be open.
static inline void release(struct file file) {
    const DWORD error = GetLastError();
    if (file_is_open(file))
        CloseHandle(handle_of(file));
    SetLastError(error);
}

// Takes the result of a call that returns its error.
static inline bool succeeds(DWORD error) {
    SetLastError(error);
    return error == ERROR_SUCCESS;
}

// Whether the last call failed because the file system has no such feature.
static inline bool was_unsupported(void) {
    const DWORD error = GetLastError();
    return error == ERROR_INVALID_FUNCTION || error == ERROR_NOT_SUPPORTED ||
           error == ERROR_INVALID_PARAMETER || error == ERROR_CALL_NOT_IMPLEMENTED;
}

// The errno that means the same, or 0.
static inline int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return EPIPE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    default:
        return 0;
    }
}
