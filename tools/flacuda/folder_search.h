// Chooses the inputs among the files in folders.
#pragma once

#include "report.h"
#include "walk.h"

struct folder_search {
    struct report *report; // gets the problems, and the files that are passed over
    void *user;
    // `within` is the end of `path` that lies below the folder that was named.
    void (*on_input)(void *user, const char *path, const char *within);
    void (*on_other_file)(void *user, const char *path, const char *within); // to be copied

    struct walk walk;
    struct named_folder *folders;
    size_t folder_count;
};

// The inputs that only links lead to come with finish_search.
void search_folder(struct folder_search *search, const char *folder);
void finish_search(struct folder_search *search);
