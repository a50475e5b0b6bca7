#include "encode/cpu/routine_table.h"

const struct cpu_routines avx2_routines = ROUTINE_TABLE;
