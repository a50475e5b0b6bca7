#include "files/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/bytes.h"
#include "files/folder.h"
#include "os/identity.h"
#include "pcm/md5.h"

#define DESCRIPTOR_FOLDER "/proc/thread-self/fd"

bool nameless_drafts_work(void) {
    return access(DESCRIPTOR_FOLDER, X_OK) == 0;
}

// A hash stands for the final name, which may be as long as a name can be.
static char *hidden_path_for(const char *path) {
    const size_t folder = folder_length(path);
    const uint8_t *name = (const uint8_t *)path + folder;
    uint8_t digest[MD5_DIGEST_LENGTH];
    const uint64_t hash = load_be(MD5(name, strlen(path + folder), digest), 8);
    char *hidden;
    if (asprintf(&hidden, "%.*s.flacuda-%016" PRIx64 ".tmp", (int)folder, path, hash) < 0)
        return NULL;
    return hidden;
}

// Where there are no locks, a run may lose its draft to another. It notices before it publishes.
static bool lock(int fd) {
    return flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

static void remove_if_unlocked(const char *hidden) {
    // NFS locks only what is open for writing, but the draft may have been made read-only.
    const int flags = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    int fd = open(hidden, O_RDWR | flags);
    if (fd < 0 && errno == EACCES)
        fd = open(hidden, O_RDONLY | flags);
    if (fd < 0)
        return;
    struct stat status;
    if (lock(fd) && fstat(fd, &status) == 0 && path_names(hidden, &status))
        unlink(hidden);
    close(fd);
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
    return fail_errno(failure, "cannot create %s", draft->path);
}

// The functions from here on that take no `failure` leave the cause in errno.

// Call once the draft has been given this name. Only its inode number may differ there.
static bool note_name(struct draft *draft, const char *path) {
    struct stat opened;
    if (fstat(draft->fd, &opened) != 0)
        return false;
    if (lstat(path, &draft->named) != 0 || !same_contents(&draft->named, &opened))
        draft->named = opened;
    return true;
}

static bool link_nameless(struct draft *draft, const char *path) {
    char descriptor[sizeof DESCRIPTOR_FOLDER + 16];
    snprintf(descriptor, sizeof descriptor, DESCRIPTOR_FOLDER "/%d", draft->fd);
    return linkat(AT_FDCWD, descriptor, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 &&
           note_name(draft, path);
}

// Creates the draft under the hidden name, or links it there if it is open already.
static bool try_hidden_name(struct draft *draft, const char *hidden, mode_t mode) {
    const bool is_new = draft->fd < 0;
    if (is_new)
        draft->fd = open(hidden, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return draft->fd >= 0 && lock(draft->fd) &&
           (is_new ? fstat(draft->fd, &draft->named) == 0 : link_nameless(draft, hidden));
}

static bool take_hidden_name(struct draft *draft, mode_t mode) {
    char *hidden = hidden_path_for(draft->path);
    bool taken = hidden && try_hidden_name(draft, hidden, mode);
    if (!taken && hidden && errno == EEXIST) {
        remove_if_unlocked(hidden);
        taken = try_hidden_name(draft, hidden, mode);
    }
    if (taken)
        draft->hidden_path = hidden;
    else
        free(hidden);
    return taken;
}

static bool fail_to_take_hidden_name(const struct draft *draft, struct failure *failure) {
    return errno == EEXIST || errno == EWOULDBLOCK ? fail_busy(draft, failure)
                                                   : fail_to_create(draft, failure);
}

static bool try_create(struct draft *draft, struct draft_options options) {
    char folder[PATH_MAX];
    if (options.try_nameless)
        draft->fd =
            open(folder_of(draft->path, folder), O_RDWR | O_TMPFILE | O_CLOEXEC, options.mode);
    return draft->fd >= 0 || take_hidden_name(draft, options.mode);
}

bool draft_create(struct draft *draft, const char *path, struct draft_options options,
                  struct failure *failure) {
    *draft = (struct draft){.fd = -1, .path = path};
    if (try_create(draft, options))
        return true;
    if (errno == ENOENT && options.create_folders) {
        if (!create_folders_to(path, options.mirrored, failure))
            return false;
        if (try_create(draft, options))
            return true;
    }
    return fail_to_take_hidden_name(draft, failure);
}

bool draft_stage(struct draft *draft, struct failure *failure) {
    if (!draft->hidden_path)
        return take_hidden_name(draft, 0) || fail_to_take_hidden_name(draft, failure);
    // Between its creation and its lock, another run could have taken the draft for a dead one.
    return path_names(draft->hidden_path, &draft->named) || fail_busy(draft, failure);
}

static bool rename_without_replacing(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;
    if (errno != EINVAL && errno != ENOSYS)
        return false;
    // NFS has no such rename, but it has links.
    if (link(from, to) == 0) {
        unlink(from);
        return true;
    }
    if (errno != EPERM && errno != EOPNOTSUPP && errno != ENOSYS)
        return false;
    // Some FUSE file systems have neither. The lock still keeps other runs out of this gap.
    if (faccessat(AT_FDCWD, to, F_OK, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT && rename(from, to) == 0;
    errno = EEXIST;
    return false;
}

static bool fail_to_publish(const struct draft *draft, struct failure *failure) {
    if (errno == EEXIST)
        return fail(failure, FLACUDA_ERROR_EXISTS, "another file has taken the output's name, %s",
                    draft->path);
    return fail_to_create(draft, failure);
}

bool draft_publish(struct draft *draft, bool may_replace, struct failure *failure) {
    if (!draft->hidden_path) {
        if (link_nameless(draft, draft->path))
            return true;
        if (errno != EEXIST || !may_replace)
            return fail_to_publish(draft, failure);
    }
    if (!draft_stage(draft, failure))
        return false;
    if (may_replace ? rename(draft->hidden_path, draft->path) != 0
                    : !rename_without_replacing(draft->hidden_path, draft->path))
        return fail_to_publish(draft, failure);
    free(draft->hidden_path);
    draft->hidden_path = NULL;
    return note_name(draft, draft->path) || fail_to_create(draft, failure);
}

void draft_close(struct draft *draft) {
    if (draft->hidden_path && path_names(draft->hidden_path, &draft->named))
        unlink(draft->hidden_path);
    free(draft->hidden_path);
    if (draft->fd >= 0)
        close(draft->fd);
    *draft = (struct draft){.fd = -1};
}
