// What a thread needs to work on a job with the CPU. With large frames or at high levels, it takes
// several times the memory of the job.
#pragma once

#include "decode/cpu/decoder.h"
#include "decode/verify.h"
#include "encode/cpu/cpu.h"

struct job;
struct worker;

// Each tool is created at its first use.
struct toolkit {
    struct cpu_decoder *decoder;
    struct cpu_encoder *encoder;
    struct verifier *verifier;
};

// Roughly what the tools for a job take.
size_t toolkit_bytes(const struct job *job);
void toolkit_free(struct toolkit *toolkit);

// Call these under the context's lock, around the use of a worker's toolkit. A worker that has no
// tools takes an idle one's, so there are no more toolkits than jobs at once.
void toolkit_pick_up(struct worker *worker);
void toolkit_put_down(struct worker *worker);
