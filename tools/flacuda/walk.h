// Finds the audio files under a folder.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct walk {
    unsigned kinds;      // the file_kinds to find
    const char *avoided; // a folder that is not entered, or NULL
    void *user;
    // Each takes over `path`.
    void (*on_file)(void *user, char *path);
    void (*on_folder_link)(void *user, char *path); // links to folders are not followed
    void (*on_unreadable)(void *user, char *path, int error);
};

// Goes in the order of the names' bytes, so that a run does not depend on the file system.
void walk_folder(const struct walk *walk, const char *folder);

bool is_folder(const char *path);
bool is_same_file(const char *path, const char *other);
