// Threads, and the clock that they are timed by.
#pragma once

#include "base/failure.h"
#include "os/system.h"

// The thread blocks every signal, so the program's handlers run on its own threads, and a write to
// a closed pipe fails with EPIPE. It starts with the default floating-point environment.
// `*thread` must stay where it is until it is joined.
bool thread_start(struct thread *thread, void *(*run)(void *), void *argument,
                  struct failure *failure);
void thread_join(struct thread *thread);

double monotonic_seconds(void);
