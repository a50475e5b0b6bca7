// Chooses among the instruction sets at run time.
#include "encode/cpu/routines.h"

extern const struct cpu_routines plain_routines, avx2_routines, avx512_routines;

#ifdef __x86_64__
const struct cpu_routines *cpu_routines(enum isa isa) {
    return isa == ISA_AVX512 ? &avx512_routines
           : isa == ISA_AVX2 ? &avx2_routines
                             : &plain_routines;
}
#else
const struct cpu_routines *cpu_routines(enum isa isa) {
    (void)isa;
    return &plain_routines;
}
#endif
