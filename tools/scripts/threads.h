#pragma once

#include <stdbool.h>
#include <stddef.h>

// Runs `work` on this many threads, and waits for them. False if one would not start.
bool run_on_threads(void *(*work)(void *), void *shared, size_t threads);
