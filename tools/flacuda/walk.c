#include "walk.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "paths.h"
#include "text.h"

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_same_file(const char *path, const char *other) {
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

// macOS keeps a file's attributes in "._NAME" on other systems' disks, with the same extension.
static int is_visited(const struct dirent *entry) {
    const char *name = entry->d_name;
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
           !(entry->d_type != DT_DIR && strncmp(name, "._", 2) == 0);
}

static int by_name(const struct dirent **first, const struct dirent **second) {
    return strcmp((*first)->d_name, (*second)->d_name);
}

// Most file systems give the type with the name, which saves a stat for each file.
static int type_of(const struct dirent *entry, const char *path) {
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type;
    return lstat(path, &status) == 0 ? IFTODT(status.st_mode) : DT_REG;
}

static void visit(const struct walk *walk, const struct dirent *entry, char *path) {
    int type = type_of(entry, path);
    if (type == DT_LNK && is_folder(path)) {
        walk->on_folder_link(walk->user, path);
    } else if ((type == DT_REG || type == DT_LNK) && (kind_of(path) & walk->kinds)) {
        walk->on_file(walk->user, path);
    } else {
        if (type == DT_DIR && !(walk->avoided && is_same_file(path, walk->avoided)))
            walk_folder(walk, path);
        free(path);
    }
}

void walk_folder(const struct walk *walk, const char *folder) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visited, by_name);
    if (count < 0) {
        int error = errno;
        walk->on_unreadable(walk->user, CONCATENATE(folder), error);
        return;
    }
    for (int i = 0; i < count; i++) {
        visit(walk, entries[i], path_in(folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
}
