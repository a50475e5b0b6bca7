#include "os/thread.h"

#include <process.h>
#include <string.h>

#include "os/windows/win32.h"

// As on Linux. The default would be the program's, which is usually 1 MiB.
enum { STACK_BYTES = 8 << 20 };

static unsigned WINAPI begin(void *user) {
    const struct thread *thread = user;
    thread->run(thread->argument);
    return 0;
}

// A thread inherits no floating-point environment, and a console's handlers get their own threads.
bool thread_start(struct thread *thread, void *(*run)(void *), void *argument,
                  struct failure *failure) {
    *thread = (struct thread){.run = run, .argument = argument};
    thread->handle = (HANDLE)_beginthreadex(NULL, STACK_BYTES, begin, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle ||
           fail(failure, FLACUDA_ERROR_RESOURCES, "cannot start a thread: %s", strerror(errno));
}

void thread_join(struct thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

double monotonic_seconds(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}
