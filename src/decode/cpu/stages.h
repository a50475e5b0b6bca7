// The decoder's stages, which each isa_*.c compiles with the flags of its instruction set.
#pragma once

#include "decode/cpu/output.h"
#include "decode/cpu/prediction.h"
#include "decode/cpu/rice.h"

static inline void run_stages(struct batch *batch, uint8_t *pcm) {
    parse_frames(batch);
    predict_frames(batch);
    for (uint32_t n = 0; n < batch->frame_count; n++) {
        struct batch_frame *frame = &batch->frames[n];
        if (frame_is_wanted(frame) && !output_frame(frame, batch->format, pcm))
            frame->verdict = FRAME_IS_DAMAGED;
    }
}
