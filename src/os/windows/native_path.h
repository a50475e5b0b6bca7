// Paths as the system takes them: UTF-16, absolute, and with the prefix that lifts the limit of 260
// characters whatever the registry says.
#pragma once

#include "os/windows/win32.h"

// The caller frees these three, which may be NULL.
wchar_t *native_path(const char *path);
// Free of links, and with each name in its stored case.
wchar_t *native_path_of_file(struct file file);
// The same in UTF-8, of the file that `path` leads to.
char *true_path(const char *path);

// Opens a file, a folder or a device that exists.
struct file open_existing(const char *path, DWORD rights, DWORD flags);

// Merely to ask about such a path would connect to the pipe, and use it up.
bool is_pipe_path(const char *path);
