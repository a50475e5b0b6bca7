// Decodes one frame at a given place, whose length is not known.
#pragma once

#include "decode/chain.h"
#include "decode/cpu/decoder.h"

// All zero is ready for use.
struct probe {
    struct cpu_decoder *decoder; // made at its first use
    uint64_t wasted;             // the bytes and values that were spent on frames that were unsound
};

bool probe_decode(struct probe *probe, struct decode_job *job, struct failure *failure);
// Frees the decoder. The probe can still be used.
void probe_release(struct probe *probe);

// Whether there is a legal header at `offset`, of any format.
bool probe_header(const struct chain *chain, uint64_t offset, struct frame_header *header);

// Sets the verdict on the frame at `offset`, which is cut only if the source ends inside it.
// `frame` is from chain_clip. `pcm` may be NULL if it keeps no samples.
bool probe_frame(struct probe *probe, const struct chain *chain, uint64_t offset,
                 struct coded_frame frame, uint8_t *pcm, uint32_t *verdict,
                 struct failure *failure);
