// The table of routines, which each isa_*.c compiles with the flags of its instruction set.
#pragma once

#include "encode/cpu/routines.h"

#include <string.h>

#include "encode/cpu/bit_writer.h"
#include "encode/cpu/correlation.h"
#include "encode/cpu/residual.h"
#include "encode/cpu/solvers.h"
#include "encode/cpu/unpack.h"

#define ROUTINE_TABLE                                                                              \
    {                                                                                              \
        .unpack = unpack, .summarize_slice = summarize_slice, .sum_gradient = sum_gradient,        \
        .weigh_slices = weigh_slices, .price_blocks = price_columns, .fit_blocks = fit_blocks,     \
        .propose = propose_columns, .reduce_fits = reduce_fits, .propose_refitted = refit_columns, \
        .measure = measure, .sift = sift, .repartition = repartition,                              \
        .find_residual = find_residual, .write_frame = write_frame                                 \
    }
