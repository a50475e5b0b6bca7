#include "os/windows/native_path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "os/path.h"
#include "os/windows/wide.h"

#define VERBATIM L"\\\\?\\"
#define VERBATIM_SHARE L"\\\\?\\UNC"
#define DEVICE L"\\\\.\\"

static bool starts_with(const wchar_t *path, const wchar_t *prefix) {
    return wcsncmp(path, prefix, wcslen(prefix)) == 0;
}

static wchar_t *allocate(size_t units) {
    wchar_t *path = malloc(units * sizeof *path);
    if (!path)
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return path;
}

// This reads ".", "..", and names such as NUL, as every Windows program does.
static wchar_t *make_absolute(const wchar_t *path) {
    const size_t lead = wcslen(VERBATIM_SHARE);
    wchar_t *result = allocate(lead + PATH_BYTES);
    if (!result)
        return NULL;
    wchar_t *full = result + lead;
    const DWORD length = GetFullPathNameW(path, PATH_BYTES, full, NULL);
    if (!length || length >= PATH_BYTES) {
        free(result);
        SetLastError(length ? ERROR_FILENAME_EXCED_RANGE : ERROR_PATH_NOT_FOUND);
        return NULL;
    }
    const wchar_t *prefix = starts_with(full, DEVICE) ? L""
                            : full[0] == L'\\'        ? VERBATIM_SHARE
                                                      : VERBATIM;
    const size_t dropped = wcscmp(prefix, VERBATIM_SHARE) == 0;
    wmemmove(result + wcslen(prefix), full + dropped, length - dropped + 1);
    return wmemcpy(result, prefix, wcslen(prefix));
}

wchar_t *native_path(const char *path) {
    // "Op. 9: Nocturne.flac" would be a hidden stream of the file "Op. 9", which few programs copy.
    const bool names_stream = strchr(path + root_length(path), ':');
    if (names_stream || strlen(path) >= PATH_BYTES) {
        SetLastError(names_stream ? ERROR_INVALID_NAME : ERROR_FILENAME_EXCED_RANGE);
        return NULL;
    }
    wchar_t *wide = widen(path);
    for (wchar_t *at = wide; at && (at = wcschr(at, L'/'));)
        *at = L'\\';
    if (!wide || starts_with(wide, VERBATIM))
        return wide;
    wchar_t *absolute = make_absolute(wide);
    free(wide);
    return absolute;
}

wchar_t *native_path_of_file(struct file file) {
    wchar_t *path = allocate(PATH_BYTES);
    if (path && GetFinalPathNameByHandleW(handle_of(file), path, PATH_BYTES, VOLUME_NAME_DOS))
        return path;
    // Some RAM disks and virtual drives have no letter that the system can find.
    static const wchar_t root[] = VERBATIM "GLOBALROOT";
    const DWORD lead = (DWORD)wcslen(root);
    const DWORD length = path ? GetFinalPathNameByHandleW(handle_of(file), path + lead,
                                                          PATH_BYTES - lead, VOLUME_NAME_NT)
                              : 0;
    if (length && length < PATH_BYTES - lead)
        return wmemcpy(path, root, lead);
    free(path);
    return NULL;
}

char *true_path(const char *path) {
    const struct file file = open_existing(path, FILE_READ_ATTRIBUTES, 0);
    wchar_t *native = file_is_open(file) ? native_path_of_file(file) : NULL;
    release(file);
    char *found = native ? narrow(native) : NULL;
    free(native);
    return found;
}

struct file open_existing(const char *path, DWORD rights, DWORD flags) {
    wchar_t *native = native_path(path);
    if (!native)
        return NO_FILE;
    flags |= FILE_FLAG_BACKUP_SEMANTICS; // without which a folder does not open
    if (is_pipe_path(path))              // its server must not be able to act as this user
        flags = SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION;
    const HANDLE handle = CreateFileW(native, rights, SHARE_ALL, NULL, OPEN_EXISTING, flags, NULL);
    free(native);
    // A pattern that matched nothing is better called missing than misspelled.
    if (handle == INVALID_HANDLE_VALUE && GetLastError() == ERROR_INVALID_NAME &&
        strpbrk(path + root_length(path), "*?"))
        SetLastError(ERROR_FILE_NOT_FOUND);
    return file_of(handle);
}

bool is_pipe_path(const char *path) {
    char root[sizeof "//./pipe/"];
    snprintf(root, sizeof root, "%.*s", (int)sizeof root - 1, path);
    return compare_paths(root, "//./pipe/") == 0 || compare_paths(root, "//?/pipe/") == 0;
}
