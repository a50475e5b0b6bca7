// Chooses a span's blocks by their true sizes: see encode/model/contest.h.
#include <string.h>

#include "encode/cpu/workspace.h"

static void search_listed(struct workspace *workspace, const struct plan *plan, const uint8_t *pcm,
                          uint32_t count) {
    const uint32_t at_once = MAX_LANES / plan->signals;
    for (size_t first = 0; first < count; first += at_once) {
        const uint32_t blocks = LESSER(at_once, count - (uint32_t)first);
        search_blocks(workspace, plan, pcm, workspace->listed + first, blocks);
        memcpy(workspace->listed_subframes + first * plan->signals, workspace->subframes,
               sizeof(struct subframe) * blocks * plan->signals);
    }
}

void hold_contests(struct workspace *workspace, const uint8_t *pcm, uint64_t position,
                   uint32_t samples) {
    const size_t signals = workspace->plan.signals;
    struct block *kept = workspace->kept, *listed = workspace->listed;
    split_span(workspace, pcm, samples);
    kept[0] = (struct block){.samples = samples, .bytes = UNSEARCHED_BYTES};

    struct contest contest;
    struct plan plan;
    for (uint32_t index = 0; plan_contest(&workspace->plan, index, &contest, &plan); index++) {
        const uint32_t count =
            list_challengers(&plan, contest, kept, workspace->first_lengths, samples, listed);
        search_listed(workspace, &plan, pcm, count);
        for (size_t i = 0; i < count; i++)
            listed[i].bytes =
                frame_bytes(&plan, position, listed[i], workspace->listed_subframes + i * signals);
        settle_contest(&plan, kept, listed, count);
        for (size_t i = 0; i < count; i++)
            if (listed[i].samples)
                memcpy(workspace->kept_subframes + kept_place(&plan, listed[i].start) * signals,
                       workspace->listed_subframes + i * signals,
                       signals * sizeof(struct subframe));
    }
}
