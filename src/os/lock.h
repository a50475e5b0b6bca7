// Locks between threads, and conditions to sleep on.
#pragma once

#include <pthread.h>

struct lock {
    pthread_mutex_t mutex;
};

struct condition {
    pthread_cond_t variable;
};

struct once {
    pthread_once_t control;
};

// clang-format off
#define LOCK_INITIALIZER {PTHREAD_MUTEX_INITIALIZER}
// For a lock that is held so briefly that a short spin beats a sleep.
#define BRIEF_LOCK_INITIALIZER {PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP}
#define CONDITION_INITIALIZER {PTHREAD_COND_INITIALIZER}
#define ONCE_INITIALIZER {PTHREAD_ONCE_INIT}
// clang-format on

void lock_take(struct lock *lock);
void lock_release(struct lock *lock);

// These two release the lock while they sleep, and may wake early.
void condition_wait(struct condition *condition, struct lock *lock);
void condition_wait_until(struct condition *condition, struct lock *lock, double monotonic_time);
void condition_wake_one(struct condition *condition);
void condition_wake_all(struct condition *condition);

// Returns when `function` has run, on this thread or another.
void run_once(struct once *once, void (*function)(void));
