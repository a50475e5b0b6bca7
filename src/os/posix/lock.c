#include "os/lock.h"

#include <time.h>

void lock_take(struct lock *lock) {
    pthread_mutex_lock(&lock->mutex);
}

void lock_release(struct lock *lock) {
    pthread_mutex_unlock(&lock->mutex);
}

void condition_init(struct condition *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&condition->variable, &attributes);
    pthread_condattr_destroy(&attributes);
}

void condition_wait(struct condition *condition, struct lock *lock) {
    pthread_cond_wait(&condition->variable, &lock->mutex);
}

void condition_wait_until(struct condition *condition, struct lock *lock, double monotonic_time) {
    const time_t whole = (time_t)monotonic_time;
    const struct timespec time = {whole, (long)((monotonic_time - (double)whole) * 1e9)};
    pthread_cond_timedwait(&condition->variable, &lock->mutex, &time);
}

void condition_wake_one(struct condition *condition) {
    pthread_cond_signal(&condition->variable);
}

void condition_wake_all(struct condition *condition) {
    pthread_cond_broadcast(&condition->variable);
}

void run_once(struct once *once, void (*function)(void)) {
    pthread_once(&once->control, function);
}
