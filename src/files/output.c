#include "files/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/portable.h"
#include "os/identity.h"
#include "os/wait.h"

static bool fail_to_write(const struct output *output, struct failure *failure) {
    return fail_errno(failure, "cannot write %s", output->path);
}

static bool locate_stdout(struct output *output, struct failure *failure) {
    output->kind = OUTPUT_STDOUT;
    output->path = "standard output";
    output->exists = fstat(STDOUT_FILENO, &output->status) == 0;
    return output->exists || fail_to_write(output, failure);
}

// The link stays, and the file that it points to is replaced.
static bool follow_link(struct output *output, struct failure *failure) {
    if (stat(output->path, &output->status) != 0)
        return fail_errno(failure, "cannot follow the link %s", output->path);
    struct stat standard; // /dev/stdout is such a link
    if (fstat(STDOUT_FILENO, &standard) == 0 && same_file(&standard, &output->status))
        return locate_stdout(output, failure);
    if (!S_ISREG(output->status.st_mode))
        return true;
    output->link_target = realpath(output->path, NULL);
    if (!output->link_target)
        return fail_errno(failure, "cannot follow the link %s", output->path);
    output->path = output->link_target;
    return true;
}

bool output_locate(struct output *output, const char *path, struct failure *failure) {
    *output = (struct output){.kind = OUTPUT_FILE, .path = path, .fd = -1, .draft.fd = -1};
    if (!path)
        return locate_stdout(output, failure);
    output->exists = lstat(path, &output->status) == 0;
    if (!output->exists)
        return (errno == ENOENT && *path) || fail_errno(failure, "cannot create %s", path);
    if (S_ISLNK(output->status.st_mode) && !follow_link(output, failure))
        return false;
    if (S_ISDIR(output->status.st_mode))
        return fail(failure, FLACUDA_ERROR_IO, "the output is a folder: %s", path);
    if (output->kind == OUTPUT_FILE && !S_ISREG(output->status.st_mode))
        output->kind = OUTPUT_SPECIAL;
    return true;
}

bool output_is_occupied(const struct output *output) {
    return output->kind == OUTPUT_SPECIAL ? S_ISBLK(output->status.st_mode)
                                          : output->kind == OUTPUT_FILE && output->exists;
}

bool output_is_pipe(const struct output *output) {
    return S_ISFIFO(output->status.st_mode) || S_ISSOCK(output->status.st_mode);
}

// A blocking open() of a FIFO that has no reader could not be cancelled.
static bool open_special(struct output *output, struct failure *failure) {
    while ((output->fd = open(output->path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) < 0) {
        if (errno != ENXIO || !S_ISFIFO(output->status.st_mode))
            return fail_to_write(output, failure);
        if (!wait_a_moment(output->cancelled, failure))
            return false;
    }
    return true;
}

bool output_open(struct output *output, struct draft_options options, const atomic_bool *cancelled,
                 struct failure *failure) {
    output->cancelled = cancelled;
    if (output->kind == OUTPUT_FILE) {
        const bool created = draft_create(&output->draft, output->path, options, failure);
        output->fd = output->draft.fd;
        output->seekable = true;
        return created;
    }
    if (output->kind == OUTPUT_STDOUT)
        output->fd = STDOUT_FILENO;
    else if (!open_special(output, failure))
        return false;
    const off_t position = lseek(output->fd, 0, SEEK_CUR);
    output->seekable = position >= 0 && !(fcntl(output->fd, F_GETFL) & O_APPEND);
    output->start = output->seekable ? position : output->status.st_size;
    return true;
}

static bool write_at(const struct output *output, off_t offset, const uint8_t *bytes, size_t count,
                     struct failure *failure) {
    for (size_t done = 0; done < count;) {
        const ssize_t written =
            pwrite(output->fd, bytes + done, count - done, offset + (off_t)done);
        if (written < 0 && errno != EINTR)
            return fail_to_write(output, failure);
        done += (size_t)GREATER(written, 0);
    }
    return true;
}

// A pipe that is ready takes PIPE_BUF bytes without blocking, so a stalled reader cannot hold up
// a cancel. A closed pipe is a plain error, since the engine's threads block SIGPIPE.
static bool write_in_order(const struct output *output, const uint8_t *bytes, size_t count,
                           struct failure *failure) {
    const size_t piece = S_ISREG(output->status.st_mode) ? count : PIPE_BUF;
    for (size_t done = 0; done < count;) {
        if (!wait_until_ready(output->fd, POLLOUT, output->cancelled, failure))
            return false;
        const ssize_t written = write(output->fd, bytes + done, LESSER(piece, count - done));
        if (written < 0 && errno != EINTR && errno != EAGAIN)
            return fail_to_write(output, failure);
        done += (size_t)GREATER(written, 0);
    }
    return true;
}

bool output_write(struct output *output, uint64_t offset, const void *bytes, size_t count,
                  struct failure *failure) {
    return output->seekable ? write_at(output, output->start + (off_t)offset, bytes, count, failure)
                            : write_in_order(output, bytes, count, failure);
}

bool output_flush(struct output *output, uint64_t bytes, struct failure *failure) {
    // Whoever writes to standard output next goes on from the end of the stream.
    if (output->kind == OUTPUT_STDOUT && output->seekable)
        lseek(output->fd, output->start + (off_t)bytes, SEEK_SET);
    // Network file systems hold errors back until a descriptor is closed. Closing a copy brings
    // them out, while the file stays open and locked.
    const int copy = fcntl(output->fd, F_DUPFD_CLOEXEC, 0);
    return (copy >= 0 && close(copy) == 0) || fail_to_write(output, failure);
}

void output_close(struct output *output, bool is_complete) {
    if (output->kind == OUTPUT_FILE) {
        draft_close(&output->draft);
    } else if (output->fd >= 0 && output->kind == OUTPUT_SPECIAL) {
        close(output->fd);
    } else if (output->fd >= 0 && !is_complete && output->seekable &&
               S_ISREG(output->status.st_mode) && output->start == output->status.st_size) {
        // The failure that led here is the one to report.
        (void)!ftruncate(output->fd, output->start);
    }
    free(output->link_target);
}
