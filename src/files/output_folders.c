#include "files/output_folders.h"

#include <stdio.h>
#include <string.h>

// The start of the name that ends at `end`.
static size_t name_start(const char *path, size_t end) {
    const size_t root = root_length(path);
    while (end > root && !is_folder_separator(path[end - 1]))
        end--;
    return end;
}

size_t folder_length(const char *path) {
    return name_start(path, strlen(path));
}

// The first `length` bytes of `path`, or "." for none.
static const char *leading_folder(const char *path, size_t length, char folder[PATH_BYTES]) {
    snprintf(folder, PATH_BYTES, "%.*s", length ? (int)length : 1, length ? path : ".");
    return folder;
}

const char *folder_of(const char *path, char folder[PATH_BYTES]) {
    return leading_folder(path, folder_length(path), folder);
}

// The last name in the first `length` bytes of a path, without the separators after it.
struct name {
    size_t start, end;
};

static struct name last_name(const char *path, size_t length) {
    const size_t root = root_length(path);
    while (length > root && is_folder_separator(path[length - 1]))
        length--;
    return (struct name){name_start(path, length), length};
}

// A mirror repeats the last folders of the input's path, under a root with a name of its own. This
// finds the input's folder that the first `length` bytes of `path` stand for, if there is one.
static bool find_mirrored(const char *path, size_t length, const char *input,
                          char folder[PATH_BYTES]) {
    size_t ours = folder_length(path), theirs = folder_length(input);
    while (last_name(path, ours).end > last_name(path, length).end) {
        const struct name a = last_name(path, ours), b = last_name(input, theirs);
        if (a.end - a.start != b.end - b.start ||
            memcmp(path + a.start, input + b.start, a.end - a.start) != 0)
            return false;
        ours = a.start;
        theirs = b.start;
    }
    leading_folder(input, theirs, folder);
    return true;
}

static bool create_folder(const char *path, size_t length, const char *input,
                          struct failure *failure) {
    char folder[PATH_BYTES];
    struct file_status status;
    struct access limit;
    const bool is_mirror =
        input && find_mirrored(path, length, input, folder) && status_of_target(folder, &status);
    if (is_mirror)
        access_of_path(folder, &status, &limit);
    return folder_create(leading_folder(path, length, folder), is_mirror ? &limit : NULL, failure);
}

bool create_folders_to(const char *path, const char *input, struct failure *failure) {
    char folder[PATH_BYTES];
    if (path_exists(folder_of(path, folder)))
        return true;
    for (size_t i = root_length(path); path[i]; i++)
        if (is_folder_separator(path[i]) && !create_folder(path, i + 1, input, failure))
            return false;
    return true;
}

// Whether the first `length` bytes of `path` name a folder. A relative path starts in ".".
static bool ends_at_folder(const char *path, size_t length) {
    return length == root_length(path) || is_folder_separator(path[length - 1]);
}

bool sync_folder_of(const char *path, bool whole_way, struct failure *failure) {
    char folder[PATH_BYTES];
    const size_t own_length = folder_length(path);
    for (size_t length = whole_way ? root_length(path) : own_length; length <= own_length;
         length++) {
        if (!ends_at_folder(path, length) || folder_sync(leading_folder(path, length, folder)))
            continue;
        // Higher up may lie other people's folders and read-only volumes, where nothing is new.
        if (length == own_length || os_last_error() != OS_ERROR_FORBIDDEN)
            return fail_os(failure, "cannot sync the folder %s", folder);
    }
    return true;
}
