#include "container/flac_health.h"

#include <stdlib.h>

bool health_add_fault(struct flac_health *health, flacuda_health state,
                      const struct failure *fault) {
    if (!health->fault.status) {
        health->fault = *fault;
        health->state = state;
    }
    return false;
}

bool health_add_loss(struct flac_health *health, flacuda_damage lost, struct failure *failure) {
    if (health->damage_count && lost.start <= health->damage[health->damage_count - 1].end) {
        flacuda_damage *last = &health->damage[health->damage_count - 1];
        last->end = lost.end > last->end ? lost.end : last->end;
        return true;
    }
    if (health->damage_count == health->damage_capacity) {
        const size_t capacity = 2 * health->damage_capacity + 8;
        flacuda_damage *damage = realloc(health->damage, capacity * sizeof *damage);
        if (!damage)
            return fail_out_of_memory(failure);
        health->damage = damage;
        health->damage_capacity = capacity;
    }
    health->damage[health->damage_count++] = lost;
    return true;
}

bool health_add_lost_start(struct flac_health *health, uint64_t samples, struct failure *failure) {
    struct flac_health earlier = *health;
    *health = (struct flac_health){.state = earlier.state, .fault = earlier.fault};
    bool ok = health_add_loss(health, (flacuda_damage){0, samples}, failure);
    for (size_t i = 0; ok && i < earlier.damage_count; i++) {
        const flacuda_damage lost = earlier.damage[i];
        ok = health_add_loss(health, (flacuda_damage){samples + lost.start, samples + lost.end},
                             failure);
    }
    health_free(&earlier);
    return ok;
}

void health_free(struct flac_health *health) {
    free(health->damage);
}
