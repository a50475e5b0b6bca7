// The CPU back end. It encodes a job on the calling thread; give each thread its own encoder.
#pragma once

#include "encode/model/job.h"

enum cpu_isa { CPU_PLAIN, CPU_AVX2, CPU_AVX512 };

// The widest that this processor runs; it also runs those before it.
enum cpu_isa cpu_best_isa(void);

struct cpu_encoder;

// Returns NULL if out of memory.
struct cpu_encoder *cpu_encoder_create(enum cpu_isa isa);
void cpu_encoder_destroy(struct cpu_encoder *encoder);

// Fails only for lack of memory.
bool cpu_encode(struct cpu_encoder *encoder, struct job *job, struct failure *failure);
