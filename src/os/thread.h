// Threads, and the clock that they are timed by.
#pragma once

#include <pthread.h>

#include "base/failure.h"

struct thread {
    pthread_t handle;
};

// The thread blocks every signal, so the program's handlers run on its own threads, and a write to
// a closed pipe fails with EPIPE. It starts with the default floating-point environment.
bool thread_start(struct thread *thread, void *(*run)(void *), void *argument,
                  struct failure *failure);
void thread_join(struct thread *thread);

double monotonic_seconds(void);
