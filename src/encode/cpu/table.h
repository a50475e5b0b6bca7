// Gathers the routines for the instruction set that the including file is compiled for.
#pragma once

#include "encode/cpu/routines.h"

#include <string.h>

#include "encode/cpu/autocorrelation.h"
#include "encode/cpu/residual.h"
#include "encode/cpu/solve.h"
#include "encode/cpu/unpack.h"
#include "encode/cpu/writer.h"

#define ROUTINE_TABLE                                                                              \
    {                                                                                              \
        .unpack = unpack, .summarize_chunk = summarize_chunk, .sum_pulls = sum_pulls,              \
        .weigh_chunks = weigh_chunks, .price_blocks = price_batch, .fit_blocks = fit_blocks,       \
        .refit = refit_batch, .propose = propose_batch, .measure = measure,                        \
        .write_frame = write_frame                                                                 \
    }
