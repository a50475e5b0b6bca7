// Parses a batch's frames.
#pragma once

#include "decode/cpu/parser.h"

static inline void parse_frames(struct batch *batch) {
    for (uint32_t n = 0; n < batch->frame_count; n++) {
        struct parser parser = start_parser(&batch->frames[n]);
        while (seek_codes(&parser, batch->format) && take_code(&parser))
            ;
    }
}
