// How long work notices a flacuda_cancel.
#pragma once

#include <stdatomic.h>

#include "base/failure.h"

// `cancelled` is NULL for work that cannot be cancelled.
static inline bool check_not_cancelled(const atomic_bool *cancelled, struct failure *failure) {
    return !cancelled || !atomic_load(cancelled) || fail_cancelled(failure);
}
