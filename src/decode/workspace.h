// The memory that reading a short stream takes. The system is slow to hand it out afresh, so it is
// kept from one stream to the next.
#pragma once

#include "decode/reader.h"

// All zero is an empty one.
struct decode_workspace {
    struct cpu_decoder *decoder;
    struct frame_batch batch;
    uint8_t *pcm;
    size_t pcm_capacity;
};

// Exchanges its decoder and batch with the reader's. A second call gives each its own again. The
// reader may be NULL.
void workspace_swap(struct decode_workspace *workspace, struct frame_reader *reader);
bool workspace_reserve_pcm(struct decode_workspace *workspace, size_t bytes,
                           struct failure *failure);
size_t workspace_bytes(const struct decode_workspace *workspace);
void workspace_free(struct decode_workspace *workspace);
