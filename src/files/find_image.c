#include "files/find_image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "files/output_folders.h"
#include "os/names.h"
#include "os/status.h"

// A sheet keeps the name that its image had when it was ripped.
static const char *const later_extensions[] = {".flac", ".wav",  ".aiff", ".aif",
                                               ".w64",  ".rf64", ".caf",  ".oga"};

// Neither ".." nor a link to a folder may lead away.
static bool lies_within(const char *path, const char *resolved_folder) {
    char folder[PATH_BYTES];
    char *resolved = path_resolve(folder_of(path, folder));
    const size_t length = strlen(resolved_folder);
    const bool is_within = resolved && strncmp(resolved, resolved_folder, length) == 0 &&
                           (!resolved[length] || is_folder_separator(resolved[length]) ||
                            is_folder_separator(resolved_folder[length - 1]));
    free(resolved);
    return is_within;
}

// Sheets come from systems that ignore the case of names, so this may correct the case.
static bool is_there(char path[PATH_BYTES]) {
    char folder[PATH_BYTES];
    struct file_status status;
    if (!path_exists(path))
        folder_match_case(folder_of(path, folder), path + folder_length(path));
    return status_of_target(path, &status) && status.kind == FILE_REGULAR;
}

static bool is_there_in_any_format(char path[PATH_BYTES]) {
    if (is_there(path))
        return true;
    const char *dot = strrchr(path + folder_length(path), '.');
    const size_t stem = dot ? (size_t)(dot - path) : strlen(path);
    for (size_t i = 0; i < COUNT_OF(later_extensions); i++) {
        const size_t room = PATH_BYTES - stem;
        if ((size_t)snprintf(path + stem, room, "%s", later_extensions[i]) < room && is_there(path))
            return true;
    }
    return false;
}

static bool join(char path[PATH_BYTES], const char *sheet_path, const char *name) {
    const int folder = (int)folder_length(sheet_path);
    if (snprintf(path, PATH_BYTES, "%.*s%s", folder, sheet_path, name) >= PATH_BYTES)
        return false;
    for (char *at = path + folder; (at = strchr(at, '\\'));)
        *at = '/';
    return true;
}

// A path from another machine is tried with fewer and fewer of its folders.
static bool search(char path[PATH_BYTES], const char *sheet_path, const char *resolved_folder,
                   const char *name) {
    while (*(name += strspn(name, "/\\"))) {
        if (join(path, sheet_path, name) && lies_within(path, resolved_folder) &&
            is_there_in_any_format(path))
            return true;
        name += strcspn(name, "/\\");
    }
    return false;
}

char *find_image(const char *sheet_path, const struct cue_file *file, struct failure *failure) {
    if (!file->name) {
        cue_fail(failure, file->line, "TRACK comes before the first FILE");
        return NULL;
    }
    char path[PATH_BYTES];
    char *folder = path_resolve(folder_of(sheet_path, path)), *found = NULL;
    if (!folder)
        fail_os(failure, "cannot find its folder");
    else if (!search(path, sheet_path, folder, file->name))
        cue_fail(failure, file->line, "the sheet's folder has no file '%s'", file->name);
    else if (!(found = strdup(path)))
        fail_out_of_memory(failure);
    free(folder);
    return found;
}
