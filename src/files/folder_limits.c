#include "files/folder_limits.h"

#include <stdlib.h>
#include <string.h>

#include "files/output_folders.h"
#include "os/names.h"

// One of the folders that hold a file. Climbing by ".." finds the true ones, past any symbolic
// link.
struct climb {
    char path[PATH_BYTES];
    struct file_status status;
};

static bool begin_climb(struct climb *climb, const char *file) {
    return status_of_target(folder_of(file, climb->path), &climb->status);
}

// False at the root, and at a folder that keeps even this process out.
static bool climb_up(struct climb *climb) {
    static const char up[] = "/..";
    const struct file_status below = climb->status;
    const size_t length = strlen(climb->path);
    if (length + sizeof up > PATH_BYTES)
        return false;
    memcpy(climb->path + length, up, sizeof up);
    return status_of_target(climb->path, &climb->status) && !same_file(&climb->status, &below);
}

static bool holds(const struct file_status *folder, const char *file) {
    struct climb climb;
    for (bool more = begin_climb(&climb, file); more; more = climb_up(&climb))
        if (same_file(&climb.status, folder))
            return true;
    return false;
}

// Whether a folder that holds the output, and not the input, lets in nobody whom `limit` keeps out.
static bool is_guarded(const char *output, const char *input, const struct access *limit) {
    struct climb climb;
    for (bool more = begin_climb(&climb, output); more; more = climb_up(&climb)) {
        struct access guard;
        access_through_folder(climb.path, &climb.status, &guard);
        if (access_is_within(&guard, limit))
            return !holds(&climb.status, input);
    }
    return false;
}

static void narrow_by_folders(struct access *access, const char *input, const char *output) {
    struct climb climb, beside;
    if (!begin_climb(&climb, input) ||
        (begin_climb(&beside, output) && same_file(&climb.status, &beside.status)))
        return;
    do {
        struct access limit;
        access_through_folder(climb.path, &climb.status, &limit);
        if (access_is_within(access, &limit))
            continue;
        if (holds(&climb.status, output))
            return; // and so do the folders above
        if (!is_guarded(output, input, &limit))
            access_narrow(access, &limit);
    } while (climb_up(&climb));
}

void narrow_by_input_folders(struct access *access, const char *input, const char *output) {
    struct file_status named;
    const bool is_link = status_of_name(input, &named) && named.kind == FILE_SYMBOLIC_LINK;
    char *target = is_link ? path_resolve(input) : NULL;
    narrow_by_folders(access, target ? target : input, output);
    free(target);
}
