// What the kernels that run the model share: their columns of a pass's tables.
#pragma once

#include "encode/model/fit.h"
#include "encode/model/pass.h"

PORTABLE uint32_t subframe_count(const pass &pass) {
    return pass.block_count * pass.plan.signals;
}

PORTABLE column fit_column(const pass &pass, uint32_t subframe) {
    return {pass.fits + subframe, subframe_count(pass)};
}

PORTABLE column slope_column(const pass &pass, uint32_t subframe) {
    return {pass.slopes + subframe, subframe_count(pass)};
}

PORTABLE column chunk_column(const pass &pass, uint32_t index) {
    return {pass.chunks + index, (size_t)pass.chunk_count * pass.plan.signals};
}

// The samples from the start of a chunk to the end of its span.
PORTABLE int32_t samples_from_chunk(const pass &pass, uint32_t chunk) {
    return (int32_t)(pass.spans[chunk / pass.chunks_per_span].samples -
                     chunk % pass.chunks_per_span * CHUNK);
}
