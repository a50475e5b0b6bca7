// Between our times and the system's, which count steps of 100 ns from the year 1601.
#pragma once

#include <stdint.h>
#include <time.h>

enum { TICK_NANOSECONDS = 100, TICKS_PER_SECOND = 10000000 };
#define SECONDS_BEFORE_1970 INT64_C(11644473600)

static inline struct timespec time_of_ticks(int64_t ticks) {
    return (struct timespec){ticks / TICKS_PER_SECOND - SECONDS_BEFORE_1970,
                             (long)(ticks % TICKS_PER_SECOND * TICK_NANOSECONDS)};
}

static inline int64_t ticks_of_time(struct timespec time) {
    return (time.tv_sec + SECONDS_BEFORE_1970) * TICKS_PER_SECOND + time.tv_nsec / TICK_NANOSECONDS;
}
