#include "os/thread.h"

#include <fenv.h>
#include <signal.h>
#include <string.h>
#include <time.h>

bool thread_start(struct thread *thread, void *(*run)(void *), void *argument,
                  struct failure *failure) {
    // A thread inherits both of these from its creator. Faults stay deliverable, for debuggers and
    // crash handlers.
    sigset_t blocked, old_mask;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &old_mask);
    fenv_t old_environment;
    fegetenv(&old_environment);
    fesetenv(FE_DFL_ENV);

    const int error = pthread_create(&thread->handle, NULL, run, argument);

    fesetenv(&old_environment);
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
    char reason[120];
    return error == 0 || fail(failure, FLACUDA_ERROR_RESOURCES, "cannot start a thread: %s",
                              strerror_r(error, reason, sizeof reason));
}

void thread_join(struct thread *thread) {
    pthread_join(thread->handle, NULL);
}

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
