// The CPU back end. It encodes a job on the calling thread; give each thread its own encoder.
#pragma once

#include "base/isa.h"
#include "encode/model/job.h"

struct cpu_encoder;

// Returns NULL if out of memory.
struct cpu_encoder *cpu_encoder_create(enum isa isa);
void cpu_encoder_destroy(struct cpu_encoder *encoder);

// The memory that an encoder holds from a job of this plan until its next job.
size_t cpu_encoder_bytes(const struct plan *plan);

// Fails only for lack of memory.
bool cpu_encode(struct cpu_encoder *encoder, struct encode_job *job, struct failure *failure);
