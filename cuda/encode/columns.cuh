// Where a slice or a subframe lies in a pass's tables.
#pragma once

#include "encode/model/fit.h"
#include "encode/model/pass.h"

PORTABLE uint32_t subframe_count(const pass &pass) {
    return pass.block_count * pass.plan.signals;
}

PORTABLE column fit_column(const pass &pass, uint32_t subframe) {
    return {pass.fits + subframe, subframe_count(pass)};
}

PORTABLE column gradient_column(const pass &pass, uint32_t subframe) {
    return {pass.gradients + subframe, subframe_count(pass)};
}

PORTABLE column slice_column(const pass &pass, uint32_t index) {
    return {pass.slices + index, (size_t)pass.slice_count * pass.plan.signals};
}

// The samples from the start of a slice to the end of its span.
PORTABLE int32_t samples_from_slice(const pass &pass, uint32_t slice) {
    return (int32_t)(pass.spans[slice / pass.slices_per_span].samples -
                     slice % pass.slices_per_span * SLICE);
}
