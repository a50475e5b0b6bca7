// Writes uncompressed audio inside its container's envelope. A sink that can seek gets the head
// last. Any other gets it first, with the length if that is known.
#pragma once

#include "container/envelope.h"
#include "container/writer.h"

struct pcm_writer {
    struct writer writer;
    struct sink sink;
    struct pcm_outline outline;
    struct envelope envelope; // for the length that is expected, and once finished for the true one
    bool knows_length;
    uint64_t samples; // placed so far
};

// Writes nothing yet. `samples` may be FLACUDA_UNKNOWN_LENGTH. The writer must not be moved.
bool pcm_writer_init(struct pcm_writer *pcm, const struct pcm_outline *outline, uint64_t samples,
                     struct failure *failure);

// Gives the writer its sink, before the first segment. Where the length is unknown, a good guess
// spares moving the samples at the end.
bool pcm_writer_start(struct pcm_writer *pcm, struct sink sink, uint64_t expected_samples,
                      struct failure *failure);

// Gives a sink that can seek all of a file of so many samples but those. The writer's own sink gets
// this as it finishes.
bool pcm_writer_write_envelope(const struct pcm_writer *pcm, struct sink sink, uint64_t samples,
                               struct failure *failure);

// Where a sample lies in the output.
uint64_t pcm_writer_offset(const struct pcm_writer *pcm, uint64_t position);

// The size of an output of so many samples.
static inline uint64_t pcm_writer_bytes(const struct pcm_writer *pcm, uint64_t samples) {
    return pcm_writer_offset(pcm, samples) + pcm->envelope.padding + pcm->envelope.tail.count;
}
