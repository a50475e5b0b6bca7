// The decoder with AVX-512's count of lanes but none of its instructions, so any host can test it.
#pragma once

#include "decode/cpu/decoder.h"

// cpu_decode, for a decoder made for ISA_PLAIN.
bool wide_decode(struct cpu_decoder *decoder, struct decode_job *job, struct failure *failure);
