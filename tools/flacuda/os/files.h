// What the command asks of the file system to find its inputs. It changes nothing there.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum entry_type { ENTRY_UNKNOWN, ENTRY_REGULAR, ENTRY_FOLDER, ENTRY_LINK, ENTRY_SPECIAL };

// Both give ENTRY_UNKNOWN for a path that leads nowhere. Only the second follows a symbolic link.
enum entry_type type_of_name(const char *path);
enum entry_type type_of_target(const char *path);

static inline bool is_folder(const char *path) {
    return type_of_target(path) == ENTRY_FOLDER;
}

bool is_nonempty_file(const char *path);
bool is_same_file(const char *path, const char *other);

// The absolute path, free of symbolic links; or NULL. The caller frees it.
char *resolve_path(const char *path);

struct folder_entry {
    char *name;
    enum entry_type type; // ENTRY_UNKNOWN where the file system does not list types
};

// Lists all but "." and "..", in no order. The caller frees each name, and the array. If this
// fails, errno says why.
bool list_folder(const char *path, struct folder_entry **entries, size_t *count);

// Tells folders apart however their paths are spelled. All zero is empty.
struct folder_set {
    void *tree;
};

// Returns false if the set has the folder already. One that cannot be reached always counts as new.
bool folder_set_add(struct folder_set *set, const char *path);
void folder_set_free(struct folder_set *set);

// Reads up to `count` bytes from the start of a file, and returns a descriptor that is still at the
// start, for a library that takes one. Returns -1 if there is nothing to read.
int open_and_peek(const char *path, void *bytes, size_t count);
void close_descriptor(int descriptor);
