#pragma once

#include <pthread.h>

#include "base/failure.h"

// The thread blocks every signal, so the program's handlers run on its own threads, and a write to
// a closed pipe fails with EPIPE. It starts with the default floating-point environment.
bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument, struct failure *failure);

double monotonic_seconds(void);
