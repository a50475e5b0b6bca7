// Waiting for the other end of a pipe, without missing a flacuda_cancel. `cancelled` may be NULL.
#pragma once

#include <stdatomic.h>

#include "base/failure.h"

bool check_not_cancelled(const atomic_bool *cancelled, struct failure *failure);

// Returns once poll() reports `events`, or an error, on `fd`.
bool wait_until_ready(int fd, short events, const atomic_bool *cancelled, struct failure *failure);

// For what poll() cannot watch: sleeps between two tries.
bool wait_a_moment(const atomic_bool *cancelled, struct failure *failure);

// A signal that will cancel the run may still be waiting for the caller's thread to be scheduled.
bool wait_for_signal_handlers(const atomic_bool *cancelled, struct failure *failure);
