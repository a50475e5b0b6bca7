#include "files.h"

#include <dirent.h>
#include <fcntl.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../allocate.h"

static enum entry_type translate_type(int listed_type) {
    switch (listed_type) {
    case DT_UNKNOWN:
        return ENTRY_UNKNOWN;
    case DT_REG:
        return ENTRY_REGULAR;
    case DT_DIR:
        return ENTRY_FOLDER;
    case DT_LNK:
        return ENTRY_LINK;
    default:
        return ENTRY_SPECIAL;
    }
}

enum entry_type type_of_name(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 ? translate_type(IFTODT(status.st_mode)) : ENTRY_UNKNOWN;
}

enum entry_type type_of_target(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? translate_type(IFTODT(status.st_mode)) : ENTRY_UNKNOWN;
}

bool is_nonempty_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

struct identity {
    uint64_t device, inode;
};

static bool identify(const char *path, struct identity *identity) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *identity = (struct identity){status.st_dev, status.st_ino};
    return true;
}

static int by_identity(const void *first, const void *second) {
    return memcmp(first, second, sizeof(struct identity));
}

bool is_same_file(const char *path, const char *other) {
    struct identity first, second;
    return identify(path, &first) && identify(other, &second) && by_identity(&first, &second) == 0;
}

char *resolve_path(const char *path) {
    return realpath(path, NULL);
}

static int is_child(const struct dirent *child) {
    return strcmp(child->d_name, ".") != 0 && strcmp(child->d_name, "..") != 0;
}

bool list_folder(const char *path, struct folder_entry **entries, size_t *count) {
    struct dirent **children;
    const int found = scandir(path, &children, is_child, NULL);
    if (found < 0)
        return false;
    *count = (size_t)found;
    *entries = resize(NULL, (*count + 1) * sizeof **entries); // never 0 bytes
    for (size_t i = 0; i < *count; i++) {
        (*entries)[i] = (struct folder_entry){require_memory(strdup(children[i]->d_name)),
                                              translate_type(children[i]->d_type)};
        free(children[i]);
    }
    free(children);
    return true;
}

bool folder_set_add(struct folder_set *set, const char *path) {
    struct identity identity;
    if (!identify(path, &identity))
        return true;
    if (tfind(&identity, &set->tree, by_identity))
        return false;
    struct identity *kept = resize(NULL, sizeof *kept);
    *kept = identity;
    require_memory(tsearch(kept, &set->tree, by_identity));
    return true;
}

void folder_set_free(struct folder_set *set) {
    tdestroy(set->tree, free);
}

int open_and_peek(const char *path, void *bytes, size_t count) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || pread(descriptor, bytes, count, 0) > 0)
        return descriptor;
    close(descriptor);
    return -1;
}

void close_descriptor(int descriptor) {
    close(descriptor);
}
