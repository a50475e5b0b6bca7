// How many files a run may have open, within the process's limit on descriptors.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct descriptor_budget {
    unsigned open_streams; // 1 to MAX_OPEN_STREAMS
    bool can_start_gpu;    // without taking descriptors that the streams count on
};

struct descriptor_budget descriptor_budget_for(size_t streams, unsigned threads);
