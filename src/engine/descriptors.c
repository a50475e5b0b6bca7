#include "engine/descriptors.h"

#include "base/portable.h"
#include "engine/tuning.h"
#include "os/file.h"

enum {
    HELD_DESCRIPTORS = 2,  // an open stream's input and output
    BRIEF_DESCRIPTORS = 2, // more, while a thread opens or closes a stream
    GPU_DESCRIPTORS = 96,  // an allowance for the CUDA driver's devices, pipes and events
};

static unsigned descriptors_for(unsigned streams, unsigned threads) {
    return HELD_DESCRIPTORS * streams + BRIEF_DESCRIPTORS * LESSER(streams, threads);
}

// A run takes half of the free descriptors. The rest are for the program's other threads, and for
// the GPU.
struct descriptor_budget descriptor_budget_for(size_t streams, unsigned threads) {
    unsigned open_streams = (unsigned)LESSER(GREATER(streams, 1), MAX_OPEN_STREAMS);
    const unsigned wanted = GREATER(descriptors_for(open_streams, threads), GPU_DESCRIPTORS);
    const unsigned half = count_free_descriptors(2 * wanted) / 2;
    while (open_streams > 1 && descriptors_for(open_streams, threads) > half)
        open_streams--;
    return (struct descriptor_budget){open_streams, half >= GPU_DESCRIPTORS};
}
