// What decoding has shown of a FLAC input.
#pragma once

#include "base/failure.h"

// All zero is a file of which nothing is known yet.
struct flac_health {
    flacuda_health state;
    struct failure fault; // the first; its status is FLACUDA_OK if there is none
    flacuda_damage *damage;
    size_t damage_count, damage_capacity;
};

// Records a fault, and returns false. Only the first counts, since the rest may follow from it.
bool health_add_fault(struct flac_health *health, flacuda_health state,
                      const struct failure *fault);

// Records lost samples, which follow any recorded before. Fails only for want of memory.
bool health_add_loss(struct flac_health *health, flacuda_damage lost, struct failure *failure);

// Records that the first `samples` are lost, and that earlier records did not count them.
bool health_add_lost_start(struct flac_health *health, uint64_t samples, struct failure *failure);

void health_free(struct flac_health *health);
