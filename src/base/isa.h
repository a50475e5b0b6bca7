// The instruction sets that the CPU's loops are compiled for.
#pragma once

enum isa { ISA_PLAIN, ISA_AVX2, ISA_AVX512 };

// The widest that this processor runs; it also runs those before it.
enum isa best_isa(void);
