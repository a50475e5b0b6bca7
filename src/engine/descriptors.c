#include "engine/descriptors.h"

#include "base/portable.h"
#include "engine/tuning.h"
#include "os/file.h"

enum {
    HELD_DESCRIPTORS = 2,  // an open track's input and output
    BRIEF_DESCRIPTORS = 2, // more, while a thread opens or closes a track
    GPU_DESCRIPTORS = 96,  // an allowance for the CUDA driver's devices, pipes and events
};

static unsigned descriptors_for(unsigned tracks, unsigned threads) {
    return HELD_DESCRIPTORS * tracks + BRIEF_DESCRIPTORS * LESSER(tracks, threads);
}

// A run takes half of the free descriptors. The rest are for the program's other threads, and for
// the GPU.
struct descriptor_budget descriptor_budget_for(size_t tracks, unsigned threads) {
    unsigned open_tracks = (unsigned)LESSER(GREATER(tracks, 1), MAX_OPEN_TRACKS);
    const unsigned wanted = GREATER(descriptors_for(open_tracks, threads), GPU_DESCRIPTORS);
    const unsigned half = count_free_descriptors(2 * wanted) / 2;
    while (open_tracks > 1 && descriptors_for(open_tracks, threads) > half)
        open_tracks--;
    return (struct descriptor_budget){open_tracks, half >= GPU_DESCRIPTORS};
}
