#include "os/pipe.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/cancel.h"
#include "os/posix/posix.h"

enum { CANCEL_CHECK_MS = 50, MAX_SIGNAL_WAITS = 20 };

// Returns once poll() reports `events` or an error.
static bool wait_until_ready(struct file pipe, short events, const atomic_bool *cancelled,
                             struct failure *failure) {
    struct pollfd watched = {.fd = descriptor_of(pipe), .events = events};
    while (check_not_cancelled(cancelled, failure)) {
        const int ready = poll(&watched, 1, CANCEL_CHECK_MS);
        if (ready > 0)
            return true;
        if (ready < 0 && errno != EINTR)
            return fail_os(failure, "cannot wait for the pipe");
    }
    return false;
}

// Sleeps between two looks at something that poll() cannot watch.
static bool wait_a_moment(const atomic_bool *cancelled, struct failure *failure) {
    poll(NULL, 0, CANCEL_CHECK_MS);
    return check_not_cancelled(cancelled, failure);
}

bool pipe_wait_for_sender(struct file pipe, const atomic_bool *cancelled, struct failure *failure) {
    return wait_until_ready(pipe, POLLIN, cancelled, failure) &&
           (fcntl(descriptor_of(pipe), F_SETFL, 0) == 0 || fail_os(failure, "cannot open"));
}

// A refusal costs only speed.
void pipe_enlarge(struct file pipe, size_t bytes) {
    (void)fcntl(descriptor_of(pipe), F_SETPIPE_SZ, (int)bytes);
}

bool pipe_read(struct file pipe, void *bytes, size_t count, size_t *got,
               const atomic_bool *cancelled, struct failure *failure) {
    while (wait_until_ready(pipe, POLLIN, cancelled, failure)) {
        const ssize_t result = read(descriptor_of(pipe), bytes, count);
        if (result >= 0) {
            *got = (size_t)result;
            return true;
        }
        if (errno != EINTR && errno != EAGAIN)
            return fail_os(failure, "cannot read");
    }
    return false;
}

static bool stop_signal_is_pending(void) {
    sigset_t pending;
    return sigpending(&pending) == 0 &&
           (sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
            sigismember(&pending, SIGHUP));
}

// The wait is bounded because a caller may keep these signals blocked for ever.
bool pipe_check_end_is_no_interrupt(const atomic_bool *cancelled, struct failure *failure) {
    for (int waits = 0; waits < MAX_SIGNAL_WAITS && stop_signal_is_pending(); waits++)
        if (!wait_a_moment(cancelled, failure))
            return false;
    return true;
}

// A blocking open() of a pipe that has no reader could not be cancelled.
bool pipe_open_for_writing(struct file *pipe, const char *path, enum file_kind kind,
                           const atomic_bool *cancelled, struct failure *failure) {
    while ((pipe->handle = open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) < 0) {
        if (errno != ENXIO || kind != FILE_PIPE)
            return fail_os(failure, "cannot write %s", path);
        if (!wait_a_moment(cancelled, failure))
            return false;
    }
    return true;
}

// A pipe that is ready takes PIPE_BUF bytes without blocking, so a stalled reader cannot hold up
// a cancel. A closed pipe is a plain error, since the library's threads block SIGPIPE.
bool pipe_write(struct file pipe, const char *name, enum file_kind kind, const void *bytes,
                size_t count, const atomic_bool *cancelled, struct failure *failure) {
    const size_t most = kind == FILE_REGULAR ? count : PIPE_BUF;
    for (size_t done = 0; done < count;) {
        if (!wait_until_ready(pipe, POLLOUT, cancelled, failure))
            return false;
        const ssize_t written =
            write(descriptor_of(pipe), (const uint8_t *)bytes + done, LESSER(most, count - done));
        if (written < 0 && errno != EINTR && errno != EAGAIN)
            return fail_os(failure, "cannot write %s", name);
        done += (size_t)GREATER(written, 0);
    }
    return true;
}
