#include "os/wait.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>

enum { CANCEL_CHECK_MS = 50, MAX_SIGNAL_WAITS = 20 };

bool check_not_cancelled(const atomic_bool *cancelled, struct failure *failure) {
    return !cancelled || !atomic_load(cancelled) || fail_cancelled(failure);
}

bool wait_until_ready(int fd, short events, const atomic_bool *cancelled, struct failure *failure) {
    while (check_not_cancelled(cancelled, failure)) {
        const int ready = poll(&(struct pollfd){.fd = fd, .events = events}, 1, CANCEL_CHECK_MS);
        if (ready > 0)
            return true;
        if (ready < 0 && errno != EINTR)
            return fail_errno(failure, "cannot wait for the pipe");
    }
    return false;
}

bool wait_a_moment(const atomic_bool *cancelled, struct failure *failure) {
    poll(NULL, 0, CANCEL_CHECK_MS);
    return check_not_cancelled(cancelled, failure);
}

static bool stop_signal_is_pending(void) {
    sigset_t pending;
    return sigpending(&pending) == 0 &&
           (sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
            sigismember(&pending, SIGHUP));
}

// The wait is bounded because a caller may keep these signals blocked for ever.
bool wait_for_signal_handlers(const atomic_bool *cancelled, struct failure *failure) {
    for (int waits = 0; waits < MAX_SIGNAL_WAITS && stop_signal_is_pending(); waits++)
        if (!wait_a_moment(cancelled, failure))
            return false;
    return true;
}
