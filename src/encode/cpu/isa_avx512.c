#include "encode/cpu/table.h"

const struct cpu_routines avx512_routines = ROUTINE_TABLE;
