#include "files/original.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "os/identity.h"
#include "os/wait.h"

// A blocking open() of a FIFO that has no writer could not be cancelled. It is needed only for a
// file that a server such as Samba holds a lease on.
static int open_for_reading(const char *path) {
    const int flags = O_RDONLY | O_NOCTTY | O_CLOEXEC;
    const int fd = open(path, flags | O_NONBLOCK);
    return fd < 0 && errno == EWOULDBLOCK ? open(path, flags) : fd;
}

bool original_open(struct original *original, const char *path, struct failure *failure) {
    original->path = path;
    original->fd = path ? open_for_reading(path) : STDIN_FILENO;
    original->is_missing = original->fd < 0 && errno == ENOENT;
    if (original->fd < 0 || fstat(original->fd, &original->status) != 0)
        return fail_errno(failure, "cannot open");
    if (S_ISDIR(original->status.st_mode))
        return fail(failure, FLACUDA_ERROR_INPUT, "this is a folder, not an audio file");
    return true;
}

void original_close(struct original *original) {
    if (original->path && original->fd >= 0)
        close(original->fd);
    original->fd = -1;
}

bool original_wait_for_writer(const struct original *original, const atomic_bool *cancelled,
                              struct failure *failure) {
    if (!original->path || S_ISREG(original->status.st_mode))
        return true;
    return wait_until_ready(original->fd, POLLIN, cancelled, failure) &&
           (fcntl(original->fd, F_SETFL, 0) == 0 || fail_errno(failure, "cannot open"));
}

bool original_is_named_file(const struct original *original) {
    return original->path && S_ISREG(original->status.st_mode);
}

bool original_is_linked(const struct original *original) {
    struct stat named;
    return original->status.st_nlink > 1 ||
           (original->path && lstat(original->path, &named) == 0 && S_ISLNK(named.st_mode));
}

static bool fail_changed(struct failure *failure) {
    return fail(failure, FLACUDA_ERROR_IO, "the file changed while it was being encoded");
}

bool original_check_unchanged(const struct original *original, struct failure *failure) {
    struct stat now;
    if (!S_ISREG(original->status.st_mode))
        return true;
    if (fstat(original->fd, &now) != 0)
        return fail_errno(failure, "cannot read");
    return same_contents(&now, &original->status) || fail_changed(failure);
}

bool original_check_untouched(const struct original *original, const char *path,
                              struct failure *failure) {
    struct stat now;
    return (lstat(path, &now) == 0 && is_untouched(&now, &original->status)) ||
           fail_changed(failure);
}

bool original_delete(struct original *original, struct failure *failure) {
    original_close(original);
    return original_check_untouched(original, original->path, failure) &&
           (unlink(original->path) == 0 ||
            fail_errno(failure, "the output is complete, but the input cannot be deleted"));
}
