#include "../files.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "../../allocate.h"
#include "../../text.h"
#include "os/path.h"
#include "os/status.h"
#include "os/windows/native_path.h"
#include "os/windows/wide.h"

static void set_errno(DWORD error) {
    errno = errno_of(error)                    ? errno_of(error)
            : error == ERROR_INVALID_NAME      ? ENOENT
            : error == ERROR_SHARING_VIOLATION ? EBUSY
                                               : EIO;
}

const char *last_component(const char *path) {
    const char *name = path + root_length(path);
    for (const char *at = name; *at; at++)
        if (is_folder_separator(*at))
            name = at + 1;
    return name;
}

// A path keeps to the separator that it was typed with.
const char *separator_after(const char *folder) {
    const bool is_share = is_folder_separator(folder[0]) && is_folder_separator(folder[1]);
    const bool has_one =
        is_share ? is_folder_separator(folder[strlen(folder) - 1]) : !*last_component(folder);
    return has_one ? "" : strchr(folder, '\\') ? "\\" : "/";
}

// Windows drops a last dot or space. Which names are devices, such as aux.wav, varies by version.
const char *why_misread(const char *path) {
    wchar_t *native = native_path(path);
    if (!native) // opening it will fail, and say why
        return NULL;
    char *read_as = require_memory(narrow(native));
    const bool is_kept = strcmp(last_component(read_as), last_component(path)) == 0;
    free(read_as);
    free(native);
    return is_kept ? NULL
                   : "Windows takes this name for another; rename it, or use full paths that "
                     "start with \\\\?\\";
}

static enum entry_type translate_kind(enum file_kind kind) {
    switch (kind) {
    case FILE_REGULAR:
        return ENTRY_REGULAR;
    case FILE_FOLDER:
        return ENTRY_FOLDER;
    case FILE_SYMBOLIC_LINK:
        return ENTRY_LINK;
    default:
        return ENTRY_SPECIAL;
    }
}

enum entry_type type_of_name(const char *path) {
    struct file_status status;
    return status_of_name(path, &status) ? translate_kind(status.kind) : ENTRY_UNKNOWN;
}

enum entry_type type_of_target(const char *path) {
    struct file_status status;
    return status_of_target(path, &status) ? translate_kind(status.kind) : ENTRY_UNKNOWN;
}

bool is_nonempty_file(const char *path) {
    struct file_status status;
    return status_of_target(path, &status) && status.bytes > 0;
}

bool identify(const char *path, struct identity *identity) {
    struct file_status status;
    if (!status_of_target(path, &status))
        return false;
    *identity = (struct identity){
        {status.identity.volume, status.identity.number, status.identity.extension}};
    return true;
}

char *resolve_path(const char *path) {
    return true_path(path);
}

// Whatever does not say what kind of reparse point it is may lead anywhere, and so counts as a
// link.
static enum entry_type listed_type(const WIN32_FIND_DATAW *found) {
    const DWORD tag = found->dwReserved0;
    if ((found->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
        (!tag || IsReparseTagNameSurrogate(tag)))
        return ENTRY_LINK;
    return found->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? ENTRY_FOLDER : ENTRY_REGULAR;
}

// The recycle bin holds files that were deleted, and no user may read System Volume Information.
static bool is_child(const WIN32_FIND_DATAW *found) {
    const DWORD systems_own =
        FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM;
    return wcscmp(found->cFileName, L".") != 0 && wcscmp(found->cFileName, L"..") != 0 &&
           (found->dwFileAttributes & systems_own) != systems_own;
}

static HANDLE begin_listing(const char *path, WIN32_FIND_DATAW *found) {
    char *pattern = CONCATENATE(path, separator_after(path), "*");
    wchar_t *native = native_path(pattern);
    const HANDLE listing =
        native ? FindFirstFileExW(native, FindExInfoBasic, found, FindExSearchNameMatch, NULL,
                                  FIND_FIRST_EX_LARGE_FETCH)
               : INVALID_HANDLE_VALUE;
    free(native);
    free(pattern);
    return listing;
}

bool list_folder(const char *path, struct folder_entry **entries, size_t *count) {
    *entries = NULL;
    *count = 0;
    WIN32_FIND_DATAW found;
    const HANDLE listing = begin_listing(path, &found);
    for (bool more = listing != INVALID_HANDLE_VALUE; more; more = FindNextFileW(listing, &found))
        if (is_child(&found))
            APPEND(*entries, *count,
                   ((struct folder_entry){require_memory(narrow(found.cFileName)),
                                          listed_type(&found)}));
    const DWORD error = GetLastError();
    if (listing != INVALID_HANDLE_VALUE)
        FindClose(listing);
    if (error == ERROR_NO_MORE_FILES ||
        error == ERROR_FILE_NOT_FOUND) // the second, in an empty root
        return true;
    while (*count)
        free((*entries)[--*count].name);
    free(*entries);
    set_errno(error);
    return false;
}

static int open_descriptor(const char *path) {
    const struct file file = open_existing(path, GENERIC_READ, 0);
    if (!file_is_open(file)) {
        set_errno(GetLastError());
        return -1;
    }
    const int descriptor = _open_osfhandle(file.handle, _O_RDONLY | _O_BINARY);
    if (descriptor < 0)
        release(file);
    return descriptor;
}

FILE *open_for_reading(const char *path) {
    if (is_folder(path)) {
        errno = EISDIR;
        return NULL;
    }
    const int descriptor = open_descriptor(path);
    return descriptor < 0 ? NULL : require_memory(_fdopen(descriptor, "rb"));
}

int open_and_peek(const char *path, void *bytes, size_t count) {
    const int descriptor = open_descriptor(path);
    if (descriptor < 0 ||
        (_read(descriptor, bytes, (unsigned)count) > 0 && _lseek(descriptor, 0, SEEK_SET) == 0))
        return descriptor;
    _close(descriptor);
    return -1;
}

void close_descriptor(int descriptor) {
    _close(descriptor);
}
