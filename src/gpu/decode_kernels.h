// The decoder's part of kernel_table.h and stages.h.
#pragma once

#define DECODE_KERNELS(X)
#define DECODE_STAGES(X)
