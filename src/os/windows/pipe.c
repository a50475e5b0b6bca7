// The pipes that a program inherits cannot be polled. So reads and writes block, and a timer breaks
// them off once the run is cancelled.
#include "os/pipe.h"

#include "base/cancel.h"
#include "os/windows/native_path.h"

enum { CANCEL_CHECK_MS = 50, INTERRUPT_WAITS = 2 };

struct watch {
    struct file pipe;
    const atomic_bool *cancelled;
    PTP_TIMER timer;
};

static void CALLBACK look(PTP_CALLBACK_INSTANCE instance, void *user, PTP_TIMER timer) {
    (void)instance, (void)timer;
    const struct watch *watch = user;
    if (*watch->cancelled)
        CancelIoEx(handle_of(watch->pipe), NULL);
}

static bool begin_watch(struct watch *watch, struct file pipe, const atomic_bool *cancelled,
                        struct failure *failure) {
    *watch = (struct watch){.pipe = pipe, .cancelled = cancelled};
    if (!check_not_cancelled(cancelled, failure))
        return false;
    if (!cancelled)
        return true;
    watch->timer = CreateThreadpoolTimer(look, watch, NULL);
    if (!watch->timer)
        return fail_out_of_memory(failure);
    const LARGE_INTEGER due = {.QuadPart = -10000LL * CANCEL_CHECK_MS}; // from now, in 100 ns
    SetThreadpoolTimer(watch->timer, &(FILETIME){due.LowPart, (DWORD)due.HighPart}, CANCEL_CHECK_MS,
                       0);
    return true;
}

// Fails if the run was cancelled, and otherwise keeps the cause of the transfer's failure.
static bool end_watch(struct watch *watch, struct failure *failure) {
    const DWORD error = GetLastError();
    if (watch->timer) {
        SetThreadpoolTimer(watch->timer, NULL, 0, 0);
        WaitForThreadpoolTimerCallbacks(watch->timer, TRUE);
        CloseThreadpoolTimer(watch->timer);
    }
    SetLastError(error);
    return check_not_cancelled(watch->cancelled, failure);
}

static bool wait_a_moment(const atomic_bool *cancelled, struct failure *failure) {
    Sleep(CANCEL_CHECK_MS);
    return check_not_cancelled(cancelled, failure);
}

// A pipe that could be opened has its server already.
bool pipe_wait_for_sender(struct file pipe, const atomic_bool *cancelled, struct failure *failure) {
    (void)pipe;
    return check_not_cancelled(cancelled, failure);
}

// The program that made the pipe has settled its size.
void pipe_enlarge(struct file pipe, size_t bytes) {
    (void)pipe, (void)bytes;
}

bool pipe_read(struct file pipe, void *bytes, size_t count, size_t *got,
               const atomic_bool *cancelled, struct failure *failure) {
    struct watch watch;
    if (!begin_watch(&watch, pipe, cancelled, failure))
        return false;
    // A sender's write of no bytes arrives as a read of none, and is not the end.
    DWORD count_read = 0;
    bool is_read;
    do
        is_read = ReadFile(handle_of(pipe), bytes, (DWORD)LESSER(count, MAX_TRANSFER_BYTES),
                           &count_read, NULL);
    while (is_read && !count_read && GetNamedPipeInfo(handle_of(pipe), NULL, NULL, NULL, NULL));
    *got = count_read;
    return end_watch(&watch, failure) &&
           (is_read || errno_of(GetLastError()) == EPIPE || GetLastError() == ERROR_HANDLE_EOF ||
            fail_os(failure, "cannot read"));
}

// Nothing shows that Ctrl-C is on its way. But it reaches the sender only through a shared console.
bool pipe_check_end_is_no_interrupt(const atomic_bool *cancelled, struct failure *failure) {
    const bool shares_console = GetConsoleProcessList(&(DWORD){0}, 1) > 1;
    for (int waits = 0; shares_console && waits < INTERRUPT_WAITS; waits++)
        if (!wait_a_moment(cancelled, failure))
            return false;
    return true;
}

bool pipe_open_for_writing(struct file *pipe, const char *path, enum file_kind kind,
                           const atomic_bool *cancelled, struct failure *failure) {
    while (!file_is_open(*pipe = open_existing(path, GENERIC_WRITE, 0))) {
        if (GetLastError() != ERROR_PIPE_BUSY || kind != FILE_PIPE)
            return fail_os(failure, "cannot write %s", path);
        if (!wait_a_moment(cancelled, failure))
            return false;
    }
    return true;
}

bool pipe_write(struct file pipe, const char *name, enum file_kind kind, const void *bytes,
                size_t count, const atomic_bool *cancelled, struct failure *failure) {
    (void)kind;
    struct watch watch;
    if (!begin_watch(&watch, pipe, cancelled, failure))
        return false;
    size_t done = 0;
    for (DWORD written; done < count; done += written)
        if (!WriteFile(handle_of(pipe), (const uint8_t *)bytes + done,
                       (DWORD)LESSER(count - done, MAX_TRANSFER_BYTES), &written, NULL))
            break;
    return end_watch(&watch, failure) &&
           (done == count || fail_os(failure, "cannot write %s", name));
}
