#include "encode/cpu/routine_table.h"

const struct cpu_routines plain_routines = ROUTINE_TABLE;
