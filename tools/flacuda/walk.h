// Visits the files under folders, and under the folders that links there lead to.
#pragma once

#include "identities.h"

enum found_type { FOUND_REGULAR, FOUND_BROKEN_LINK, FOUND_SPECIAL };

struct found_file {
    const char *path;
    enum found_type type; // of what a link leads to
    size_t root;          // as given to walk_folder
    bool is_repeat;       // its folder was visited before, under another root
    bool is_in_outputs;
};

struct walk {
    const char *output_folder; // or NULL
    bool follows_links;
    void *user;
    void (*on_file)(void *user, const struct found_file *file);
    void (*on_unfollowed_link)(void *user, const char *path);
    void (*on_unreadable)(void *user, const char *path, const char *cause);

    struct folder_set visited;
    struct folder_link *links;
    size_t link_count;
};

// Goes in the order of the names' bytes, so that a run does not depend on the file system.
void walk_folder(struct walk *walk, const char *folder, size_t root);
// Ends the walk with the links to folders that it met. Links come last, so that a folder which the
// walk also reaches without a link is visited only once, and under its own name.
void walk_links(struct walk *walk);
