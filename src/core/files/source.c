#include "core/files/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "core/files/identity.h"
#include "core/files/wait.h"

// A blocking open() of a FIFO that has no writer could not be cancelled. It is needed only for a
// file that a server such as Samba holds a lease on.
static int open_for_reading(const char *path) {
    const int flags = O_RDONLY | O_NOCTTY | O_CLOEXEC;
    const int fd = open(path, flags | O_NONBLOCK);
    return fd < 0 && errno == EWOULDBLOCK ? open(path, flags) : fd;
}

bool source_open(struct source *source, const char *path, struct failure *failure) {
    source->path = path;
    source->fd = path ? open_for_reading(path) : STDIN_FILENO;
    if (source->fd < 0 || fstat(source->fd, &source->status) != 0)
        return fail_errno(failure, "cannot open");
    if (S_ISDIR(source->status.st_mode))
        return fail(failure, FLACUDA_ERROR_INPUT, "this is a folder, not an audio file");
    return true;
}

void source_close(struct source *source) {
    if (source->path && source->fd >= 0)
        close(source->fd);
}

bool source_wait_for_writer(const struct source *source, const atomic_bool *cancelled,
                            struct failure *failure) {
    if (!source->path || S_ISREG(source->status.st_mode))
        return true;
    return wait_until_ready(source->fd, POLLIN, cancelled, failure) &&
           (fcntl(source->fd, F_SETFL, 0) == 0 || fail_errno(failure, "cannot open"));
}

bool source_is_named_file(const struct source *source) {
    return source->path && S_ISREG(source->status.st_mode);
}

bool source_is_linked(const struct source *source) {
    struct stat named;
    return source->status.st_nlink > 1 ||
           (source->path && lstat(source->path, &named) == 0 && S_ISLNK(named.st_mode));
}

static bool same_time(struct timespec a, struct timespec b) {
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

static bool same_contents(const struct stat *a, const struct stat *b) {
    return a->st_size == b->st_size && same_time(a->st_mtim, b->st_mtim);
}

static bool fail_changed(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_IO, "the file changed while it was being encoded");
}

bool source_check_unchanged(const struct source *source, struct failure *failure) {
    struct stat now;
    if (!S_ISREG(source->status.st_mode))
        return true;
    if (fstat(source->fd, &now) != 0)
        return fail_errno(failure, "cannot read");
    return same_contents(&now, &source->status) || fail_changed(failure);
}

// Taggers can put the modification time back, but not the time of the last status change.
bool source_check_untouched(const struct source *source, const char *path,
                            struct failure *failure) {
    struct stat now;
    return (lstat(path, &now) == 0 && same_file(&now, &source->status) &&
            same_contents(&now, &source->status) &&
            same_time(now.st_ctim, source->status.st_ctim)) ||
           fail_changed(failure);
}

bool source_delete(const struct source *source, struct failure *failure) {
    return source_check_untouched(source, source->path, failure) &&
           (unlink(source->path) == 0 ||
            fail_errno(failure, "the output is complete, but the input cannot be deleted"));
}
