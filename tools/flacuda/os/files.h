// What the command asks of the file system to find its inputs. It changes nothing there.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// These two look at no file. The second gives what goes between a folder and a name in it, which is
// nothing if the folder's path ends in a separator.
const char *last_component(const char *path);
const char *separator_after(const char *folder);

// Why the system would take the last name of `path` for another name or for a device; or NULL.
const char *why_misread(const char *path);

enum entry_type { ENTRY_UNKNOWN, ENTRY_REGULAR, ENTRY_FOLDER, ENTRY_LINK, ENTRY_SPECIAL };

// Both give ENTRY_UNKNOWN for a path that leads nowhere. Only the second follows a symbolic link.
enum entry_type type_of_name(const char *path);
enum entry_type type_of_target(const char *path);

static inline bool is_folder(const char *path) {
    return type_of_target(path) == ENTRY_FOLDER;
}

bool is_nonempty_file(const char *path);

// No two files have the same.
struct identity {
    uint64_t words[3];
};

bool identify(const char *path, struct identity *identity);

// The absolute path, free of symbolic links; or NULL. The caller frees it.
char *resolve_path(const char *path);

struct folder_entry {
    char *name;
    enum entry_type type; // ENTRY_UNKNOWN where the file system does not list types
};

// Lists all but "." and "..", in no order. The caller frees each name, and the array. If this
// fails, errno says why.
bool list_folder(const char *path, struct folder_entry **entries, size_t *count);

// As fopen.
FILE *open_for_reading(const char *path);

// Reads up to `count` bytes from the start of a file, and returns a descriptor that is still at the
// start, for a library that takes one. Returns -1 if there is nothing to read.
int open_and_peek(const char *path, void *bytes, size_t count);
void close_descriptor(int descriptor);
