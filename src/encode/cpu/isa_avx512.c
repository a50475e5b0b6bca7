#include "encode/cpu/routine_table.h"

const struct cpu_routines avx512_routines = ROUTINE_TABLE;
