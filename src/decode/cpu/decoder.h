// The CPU back end's decoder. It belongs to one thread at a time.
#pragma once

#include "base/failure.h"
#include "base/isa.h"
#include "decode/job.h"

struct cpu_decoder;

// Returns NULL if out of memory.
struct cpu_decoder *cpu_decoder_create(enum isa isa);
void cpu_decoder_destroy(struct cpu_decoder *decoder);
// Roughly what one takes for frames of `block` samples.
size_t cpu_decoder_bytes(struct audio_format format, uint32_t block);

// Fails only for want of memory.
bool cpu_decode(struct cpu_decoder *decoder, struct decode_job *job, struct failure *failure);
