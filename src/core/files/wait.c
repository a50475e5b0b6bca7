#include "core/files/wait.h"

#include <errno.h>
#include <poll.h>

enum { CANCEL_CHECK_MS = 50 };

bool check_not_cancelled(const atomic_bool *cancelled, struct failure *failure) {
    return !atomic_load(cancelled) || fail(failure, FLACUDA_ERROR_CANCELLED, "cancelled");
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
