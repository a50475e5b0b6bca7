// Creating files, with a name or without one, and giving, changing and removing their names.
#pragma once

#include "os/access.h"

// These two open the new file for reading and writing. A name that is taken is OS_ERROR_EXISTS.
struct file file_create(const char *path, struct permissions permissions);
// The file vanishes when it is closed, unless it was given a name. Not every file system can do it.
struct file file_create_nameless(const char *folder, struct permissions permissions);

// Whether this process could give a name to a file that has none.
bool nameless_files_work(void);
bool file_give_name(struct file nameless, const char *path);

// Locks the file until it is closed, however the process ends. It fails, with OS_ERROR_LOCKED, only
// if the lock is taken; so on a file system without locks it always succeeds.
bool file_try_lock(struct file file);
// Opens a file only to lock it. It follows no symbolic link.
struct file file_open_for_locking(const char *path);

// Others see either the old state of `to` or the new one, and nothing between.
bool path_rename_replacing(const char *from, const char *to);
// Fails with OS_ERROR_EXISTS if something has the name `to`.
bool path_rename_without_replacing(const char *from, const char *to);

bool path_delete(const char *path);

// The path, free of symbolic links, of the file that `path` leads to; or NULL. The caller frees it.
char *path_resolve(const char *path);
