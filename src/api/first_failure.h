// A batch fails as the first of its clips that did, in whatever order they were done.
#pragma once

#include "base/failure.h"
#include "os/lock.h"

struct first_failure {
    struct lock lock;
    size_t index;
    struct failure failure;
};

#define NO_FAILURE_YET ((struct first_failure){.lock = LOCK_INITIALIZER, .index = SIZE_MAX})

// The status of a clip that has yet to succeed or fail. No call ends with it.
#define CLIP_PENDING ((flacuda_status)-1)

// May be called from several threads at once.
void first_failure_offer(struct first_failure *first, size_t index, const struct failure *failure);
// True if none of the `count` clips has failed.
bool first_failure_check(const struct first_failure *first, size_t count, struct failure *failure);
