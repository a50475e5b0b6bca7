// Chooses among the instruction sets at run time.
#include "encode/cpu/routines.h"

extern const struct cpu_routines plain_routines, avx2_routines, avx512_routines;

#ifdef __x86_64__
enum cpu_isa cpu_best_isa(void) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return CPU_PLAIN;
    return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                   __builtin_cpu_supports("avx512dq")
               ? CPU_AVX512
               : CPU_AVX2;
}

const struct cpu_routines *cpu_routines(enum cpu_isa isa) {
    return isa == CPU_AVX512 ? &avx512_routines
           : isa == CPU_AVX2 ? &avx2_routines
                             : &plain_routines;
}
#else
enum cpu_isa cpu_best_isa(void) {
    return CPU_PLAIN;
}

const struct cpu_routines *cpu_routines(enum cpu_isa isa) {
    (void)isa;
    return &plain_routines;
}
#endif
