#include "os/lock.h"

#include <math.h>

#include "os/thread.h"
#include "os/windows/win32.h"

void lock_take(struct lock *lock) {
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void lock_release(struct lock *lock) {
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void condition_init(struct condition *condition) {
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void condition_wait(struct condition *condition, struct lock *lock) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}

void condition_wait_until(struct condition *condition, struct lock *lock, double monotonic_time) {
    const double milliseconds = ceil(1e3 * (monotonic_time - monotonic_seconds()));
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock,
                              (DWORD)fmin(fmax(milliseconds, 0), INFINITE - 1), 0);
}

void condition_wake_one(struct condition *condition) {
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

void condition_wake_all(struct condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void run_once(struct once *once, void (*function)(void)) {
    BOOL is_pending;
    if (InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_pending, NULL) && is_pending) {
        function();
        InitOnceComplete((INIT_ONCE *)once, 0, NULL);
    }
}
