#include "encode/cpu/table.h"

const struct cpu_routines plain_routines = ROUTINE_TABLE;
