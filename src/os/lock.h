// Locks between threads, and conditions to sleep on.
#pragma once

#include "os/system.h"

// A struct lock or once starts as LOCK_INITIALIZER or ONCE_INITIALIZER. BRIEF_LOCK_INITIALIZER is
// for a lock that is held so briefly that a short spin beats a sleep.

void lock_take(struct lock *lock);
void lock_release(struct lock *lock);

void condition_init(struct condition *condition);
// These two release the lock while they sleep, and may wake early.
void condition_wait(struct condition *condition, struct lock *lock);
void condition_wait_until(struct condition *condition, struct lock *lock, double monotonic_time);
void condition_wake_one(struct condition *condition);
void condition_wake_all(struct condition *condition);

// Returns when `function` has run, on this thread or another.
void run_once(struct once *once, void (*function)(void));
