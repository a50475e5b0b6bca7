#include "walk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "allocate.h"
#include "paths.h"
#include "text.h"

// How the walk came to a folder.
struct route {
    size_t root;
    bool starts_in_outputs; // the root lies in the output folder, which thus holds inputs too
    bool is_in_outputs, is_through_link;
};

struct folder_link {
    char *path;
    struct route route;
};

static bool is_output_folder(const struct walk *walk, const char *folder) {
    return walk->output_folder && is_same_file(folder, walk->output_folder);
}

static bool lies_in_output_folder(const struct walk *walk, const char *folder) {
    char *path = walk->output_folder ? resolve_path(folder) : NULL;
    bool found = false;
    while (!found && path && *last_component(path)) {
        found = is_output_folder(walk, path);
        path[last_component(path) - path - 1] = '\0';
    }
    free(path);
    return found;
}

static int by_name(const void *first, const void *second) {
    const struct folder_entry *a = first, *b = second;
    return strcmp(a->name, b->name);
}

// Most file systems list the type with the name, which saves a system call for each file.
static enum entry_type type_of(const struct folder_entry *entry, const char *path) {
    const enum entry_type type = entry->type == ENTRY_UNKNOWN ? type_of_name(path) : entry->type;
    return type == ENTRY_UNKNOWN ? ENTRY_REGULAR : type; // opening it will fail, and say why
}

// A listed name must stand for itself, both where it is and in the output folder.
static const char *why_out_of_reach(const struct walk *walk, const char *path) {
    const char *cause = why_misread(path);
    if (cause || !walk->output_folder)
        return cause;
    char *mirrored = path_in(walk->output_folder, last_component(path));
    cause = why_misread(mirrored);
    free(mirrored);
    return cause;
}

static void enter(struct walk *walk, const char *folder, struct route route);

static void visit(struct walk *walk, const char *path, enum entry_type type, struct route route,
                  bool is_repeat) {
    if (type == ENTRY_FOLDER) {
        route.is_in_outputs |= is_output_folder(walk, path);
        enter(walk, path, route);
        return;
    }
    if (type == ENTRY_LINK)
        type = type_of_target(path);
    if (type == ENTRY_FOLDER) {
        if (!route.is_in_outputs)
            APPEND(walk->links, walk->link_count, ((struct folder_link){CONCATENATE(path), route}));
        return;
    }
    const struct found_file file = {
        .path = path,
        .type = type == ENTRY_REGULAR   ? FOUND_REGULAR
                : type == ENTRY_UNKNOWN ? FOUND_BROKEN_LINK
                                        : FOUND_SPECIAL,
        .root = route.root,
        .is_repeat = is_repeat,
        .is_in_outputs = route.is_in_outputs,
    };
    walk->on_file(walk->user, &file);
}

static void enter(struct walk *walk, const char *folder, struct route route) {
    const bool is_repeat = !folder_set_add(&walk->visited, folder);
    if (route.is_through_link && is_repeat)
        return;
    if (route.is_through_link && !walk->follows_links) {
        walk->on_unfollowed_link(walk->user, folder);
        return;
    }
    struct folder_entry *entries;
    size_t count;
    if (!list_folder(folder, &entries, &count)) {
        if (!route.is_in_outputs) // such as a disk's lost+found
            walk->on_unreadable(walk->user, folder, strerror(errno));
        return;
    }
    qsort(entries, count, sizeof *entries, by_name);
    for (size_t i = 0; i < count; i++) {
        char *path = path_in(folder, entries[i].name);
        const char *cause = why_out_of_reach(walk, path);
        if (!cause)
            visit(walk, path, type_of(&entries[i], path), route, is_repeat);
        else if (!route.is_in_outputs)
            walk->on_unreadable(walk->user, path, cause);
        free(path);
        free(entries[i].name);
    }
    free(entries);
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
    folder_set_free(&walk->visited);
}
