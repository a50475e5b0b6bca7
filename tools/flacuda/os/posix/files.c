#include "../files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../allocate.h"

const char *last_component(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *separator_after(const char *folder) {
    return *last_component(folder) ? "/" : "";
}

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

bool identify(const char *path, struct identity *identity) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *identity = (struct identity){{status.st_dev, status.st_ino}};
    return true;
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

FILE *open_for_reading(const char *path) {
    return fopen(path, "rb");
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

const char *why_misread(const char *path) {
    (void)path;
    return NULL;
}
