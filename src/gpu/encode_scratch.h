// Fits a pass into a lane's device memory.
#pragma once

#include "encode/model/pass.h"
#include "gpu/driver.h"

// The size of a pass of so many spans. `with_pcm` sets room aside for a copy of their PCM.
size_t encode_scratch_bytes(const struct plan *plan, bool with_pcm, uint32_t spans);

// The most spans that a pass of this size may have.
uint32_t encode_scratch_span_capacity(const struct plan *plan, bool with_pcm, size_t bytes);

// The room for the PCM of so many spans, gaps between their segments included.
size_t encode_scratch_pcm_bytes(const struct plan *plan, uint32_t spans);

// A pass whose tables lie in `scratch`. Its output and frames are for the caller to set.
struct pass encode_scratch_lay_out(const struct plan *plan, uint32_t spans, size_t pcm_bytes,
                                   CUdeviceptr scratch);
