#include "files/draft.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "files/output_folders.h"
#include "os/names.h"
#include "pcm/md5.h"

// A hash stands for the final name, which may already be as long as a name can be.
static char *hidden_path_for(const char *path) {
    const size_t folder = folder_length(path);
    uint8_t digest[MD5_BYTES];
    md5_of(path + folder, strlen(path + folder), digest);
    const uint64_t hash = load_be(digest, 8);
    const size_t bytes = folder + sizeof ".flacuda-0123456789abcdef.tmp";
    char *hidden = malloc(bytes);
    if (hidden)
        snprintf(hidden, bytes, "%.*s.flacuda-%016" PRIx64 ".tmp", (int)folder, path, hash);
    return hidden;
}

// Whether `path` itself, and not a link from there, is this file.
static bool path_names(const char *path, const struct file_status *file) {
    struct file_status named;
    return status_of_name(path, &named) && same_file(&named, file);
}

// Where the file system has no locks, this may remove a live draft. The run that loses its draft
// notices in draft_reserve_name.
static void remove_if_unlocked(const char *hidden) {
    struct file file = file_open_for_locking(hidden);
    struct file_status status;
    if (file_is_open(file) && file_try_lock(file) && status_of_file(file, &status) &&
        path_names(hidden, &status))
        path_delete(hidden);
    file_close(&file);
}

void remove_dead_draft(const char *path) {
    char *hidden = hidden_path_for(path);
    if (hidden)
        remove_if_unlocked(hidden);
    free(hidden);
}

static bool fail_busy(const struct draft *draft, struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_IO, "another run is writing %s", draft->path);
}

static bool fail_to_create(const struct draft *draft, struct failure *failure) {
    return fail_os(failure, "cannot create %s", draft->path);
}

// The functions from here on that take no `failure` leave the cause for os_last_error.

// Call once the draft has been given the name `path`. If what has that name differs from the draft
// in more than its identity, it is another file, and the open file's own status is kept.
static bool note_name(struct draft *draft, const char *path) {
    struct file_status opened;
    if (!status_of_file(draft->file, &opened))
        return false;
    if (!status_of_name(path, &draft->named) || !same_size_and_time(&draft->named, &opened))
        draft->named = opened;
    return true;
}

static bool give_name(struct draft *draft, const char *path) {
    return file_give_name(draft->file, path) && note_name(draft, path);
}

// Creates the draft under the hidden name, or gives it that name if it is open already.
static bool try_hidden_name(struct draft *draft, const char *hidden,
                            struct permissions permissions) {
    const bool is_new = !file_is_open(draft->file);
    if (is_new)
        draft->file = file_create(hidden, permissions);
    return file_is_open(draft->file) && file_try_lock(draft->file) &&
           (is_new ? status_of_file(draft->file, &draft->named) : give_name(draft, hidden));
}

static bool take_hidden_name(struct draft *draft, struct permissions permissions) {
    char *hidden = hidden_path_for(draft->path);
    bool taken = hidden && try_hidden_name(draft, hidden, permissions);
    if (!taken && hidden && os_last_error() == OS_ERROR_EXISTS) {
        remove_if_unlocked(hidden);
        taken = try_hidden_name(draft, hidden, permissions);
    }
    if (taken)
        draft->hidden_path = hidden;
    else
        free(hidden);
    return taken;
}

static bool fail_to_take_hidden_name(const struct draft *draft, struct failure *failure) {
    const enum os_error error = os_last_error();
    return error == OS_ERROR_EXISTS || error == OS_ERROR_LOCKED ? fail_busy(draft, failure)
                                                                : fail_to_create(draft, failure);
}

bool draft_create(struct draft *draft, const char *path, struct draft_options options,
                  struct failure *failure) {
    *draft = (struct draft){.file = NO_FILE, .path = path};
    char folder[PATH_BYTES];
    if (options.try_nameless)
        draft->file = file_create_nameless(folder_of(path, folder), options.permissions);
    return file_is_open(draft->file) || take_hidden_name(draft, options.permissions) ||
           fail_to_take_hidden_name(draft, failure);
}

bool draft_reserve_name(struct draft *draft, struct failure *failure) {
    if (!draft->hidden_path)
        return take_hidden_name(draft, permissions_for_owner()) ||
               fail_to_take_hidden_name(draft, failure);
    // Between the draft's creation and its lock, another run could have removed it as a dead one.
    return path_names(draft->hidden_path, &draft->named) || fail_busy(draft, failure);
}

void draft_suspend(struct draft *draft) {
    file_close(&draft->file);
    struct file_status now; // a network file system may settle the time only on closing
    if (status_of_name(draft->hidden_path, &now) && same_file(&now, &draft->named))
        draft->named = now;
}

bool draft_resume(struct draft *draft, struct failure *failure) {
    draft->file = file_open_for_locking(draft->hidden_path);
    if (!file_is_open(draft->file) && os_last_error() != OS_ERROR_NOT_FOUND)
        return fail_to_create(draft, failure);
    struct file_status now;
    if (file_is_open(draft->file) && file_try_lock(draft->file) &&
        status_of_file(draft->file, &now) && same_file(&now, &draft->named) &&
        same_size_and_time(&now, &draft->named))
        return true;
    free(draft->hidden_path); // what has that name is not ours to remove
    draft->hidden_path = NULL;
    return fail_busy(draft, failure);
}

static bool fail_to_publish(const struct draft *draft, struct failure *failure) {
    if (os_last_error() == OS_ERROR_EXISTS)
        return fail(failure, FLACUDA_ERROR_EXISTS, "another file has taken the output's name, %s",
                    draft->path);
    return fail_to_create(draft, failure);
}

bool draft_publish(struct draft *draft, bool may_replace, struct failure *failure) {
    if (!draft->hidden_path) {
        if (give_name(draft, draft->path))
            return true;
        if (os_last_error() != OS_ERROR_EXISTS || !may_replace)
            return fail_to_publish(draft, failure);
    }
    if (!draft_reserve_name(draft, failure))
        return false;
    if (may_replace ? !path_rename_replacing(draft->hidden_path, draft->path)
                    : !path_rename_without_replacing(draft->hidden_path, draft->path))
        return fail_to_publish(draft, failure);
    free(draft->hidden_path);
    draft->hidden_path = NULL;
    return note_name(draft, draft->path) || fail_to_create(draft, failure);
}

void draft_close(struct draft *draft) {
    if (draft->hidden_path && path_names(draft->hidden_path, &draft->named))
        path_delete(draft->hidden_path);
    free(draft->hidden_path);
    draft->hidden_path = NULL;
    file_close(&draft->file);
}
