// How many files a run may have open, within the process's limit on descriptors.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct descriptor_budget {
    unsigned open_tracks; // 1 to MAX_OPEN_TRACKS
    bool can_start_gpu;   // without taking descriptors that the tracks count on
};

struct descriptor_budget descriptor_budget_for(size_t tracks, unsigned threads);
