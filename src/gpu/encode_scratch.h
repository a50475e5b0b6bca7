// Lays the encoder's tables for one pass out in scratch memory on the device.
#pragma once

#include "encode/model/pass.h"
#include "gpu/driver.h"

// The scratch memory that a pass of so many spans needs. `with_pcm` adds room for a copy of their
// PCM.
size_t encode_scratch_bytes(const struct plan *plan, bool with_pcm, uint32_t spans);

// The most spans that a pass may have in so much scratch memory.
uint32_t encode_scratch_span_capacity(const struct plan *plan, bool with_pcm, size_t bytes);

// The room for the PCM of so many spans, gaps between their segments included.
size_t encode_scratch_pcm_bytes(const struct plan *plan, uint32_t spans);

// A pass whose tables lie in `scratch`. The caller sets its output and what is in host memory.
struct pass encode_scratch_lay_out(const struct plan *plan, uint32_t spans, size_t pcm_bytes,
                                   CUdeviceptr scratch);
