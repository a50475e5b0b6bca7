#include "walk.h"

#include <dirent.h>
#include <errno.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "allocate.h"
#include "paths.h"
#include "text.h"

// How the walk came to a folder.
struct route {
    size_t root;
    bool starts_in_outputs; // the root lies in the output folder, so that holds inputs too
    bool is_in_outputs, is_through_link;
};

struct folder_link {
    char *path;
    struct route route;
};

struct identity {
    uint64_t device, inode;
};

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static struct identity identity_of(const struct stat *status) {
    return (struct identity){status->st_dev, status->st_ino};
}

static int by_identity(const void *first, const void *second) {
    return memcmp(first, second, sizeof(struct identity));
}

bool is_same_file(const char *path, const char *other) {
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool is_output_folder(const struct walk *walk, const char *folder) {
    return walk->output_folder && is_same_file(folder, walk->output_folder);
}

static bool lies_in_output_folder(const struct walk *walk, const char *folder) {
    char *path = walk->output_folder ? realpath(folder, NULL) : NULL;
    bool found = false;
    for (char *slash; !found && path && (slash = strrchr(path, '/')); *slash = '\0')
        found = is_output_folder(walk, path);
    free(path);
    return found;
}

// Returns whether this is the first visit.
static bool mark_visited(struct walk *walk, const char *folder) {
    struct stat status;
    if (stat(folder, &status) != 0)
        return true; // reading it will fail, and tell why
    const struct identity identity = identity_of(&status);
    if (tfind(&identity, &walk->visited, by_identity))
        return false;
    struct identity *kept = resize(NULL, sizeof *kept);
    *kept = identity;
    require_memory(tsearch(kept, &walk->visited, by_identity));
    return true;
}

static int is_child(const struct dirent *child) {
    return strcmp(child->d_name, ".") != 0 && strcmp(child->d_name, "..") != 0;
}

static int by_name(const struct dirent **first, const struct dirent **second) {
    return strcmp((*first)->d_name, (*second)->d_name);
}

// Most file systems give the type with the name, which saves a stat for each file.
static int type_of(const struct dirent *child, const char *path) {
    struct stat status;
    if (child->d_type != DT_UNKNOWN)
        return child->d_type;
    return lstat(path, &status) == 0 ? IFTODT(status.st_mode) : DT_REG;
}

static void enter(struct walk *walk, const char *folder, struct route route);

static void visit(struct walk *walk, const char *path, int type, struct route route,
                  bool is_repeat) {
    if (type == DT_DIR) {
        route.is_in_outputs |= is_output_folder(walk, path);
        enter(walk, path, route);
        return;
    }
    struct stat target;
    if (type == DT_LNK && stat(path, &target) == 0)
        type = IFTODT(target.st_mode);
    if (type == DT_DIR) {
        if (!route.is_in_outputs)
            APPEND(walk->links, walk->link_count, ((struct folder_link){CONCATENATE(path), route}));
        return;
    }
    const struct found_file file = {
        .path = path,
        .type = type == DT_REG   ? FOUND_REGULAR
                : type == DT_LNK ? FOUND_BROKEN_LINK
                                 : FOUND_SPECIAL,
        .root = route.root,
        .is_repeat = is_repeat,
        .is_in_outputs = route.is_in_outputs,
    };
    walk->on_file(walk->user, &file);
}

static void enter(struct walk *walk, const char *folder, struct route route) {
    const bool is_repeat = !mark_visited(walk, folder);
    if (route.is_through_link && is_repeat)
        return;
    if (route.is_through_link && !walk->follows_links) {
        walk->on_unfollowed_link(walk->user, folder);
        return;
    }
    struct dirent **children;
    int count = scandir(folder, &children, is_child, by_name);
    if (count < 0) {
        if (!route.is_in_outputs) // such as a disk's lost+found
            walk->on_unreadable(walk->user, folder, errno);
        return;
    }
    for (int i = 0; i < count; i++) {
        char *path = path_in(folder, children[i]->d_name);
        visit(walk, path, type_of(children[i], path), route, is_repeat);
        free(path);
        free(children[i]);
    }
    free(children);
}

void walk_folder(struct walk *walk, const char *folder, size_t root) {
    enter(walk, folder,
          (struct route){.root = root, .starts_in_outputs = lies_in_output_folder(walk, folder)});
}

void walk_links(struct walk *walk) {
    // The list grows as links lead to further links.
    for (size_t i = 0; i < walk->link_count; i++) {
        struct folder_link link = walk->links[i];
        link.route.is_through_link = true;
        link.route.is_in_outputs = link.route.starts_in_outputs
                                       ? is_output_folder(walk, link.path)
                                       : lies_in_output_folder(walk, link.path);
        enter(walk, link.path, link.route);
        free(link.path);
    }
    free(walk->links);
    tdestroy(walk->visited, free);
}
