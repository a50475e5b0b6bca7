// The rules of a subframe (RFC 9639, section 9.2) that both decoders compile.
#pragma once

#include "format/frame.h"

enum subframe_kind {
    SUBFRAME_CONSTANT,
    SUBFRAME_VERBATIM,
    SUBFRAME_FIXED,
    SUBFRAME_LPC,
    SUBFRAME_RESERVED
};

// `code` is the top seven bits of a subframe's first byte.
PORTABLE enum subframe_kind subframe_kind_of(uint32_t code) {
    if (code <= CODE_VERBATIM)
        return code == CODE_CONSTANT ? SUBFRAME_CONSTANT : SUBFRAME_VERBATIM;
    if (code >= CODE_FIXED && code <= CODE_FIXED + FLAC_MAX_FIXED_ORDER)
        return SUBFRAME_FIXED;
    return code > CODE_LPC && code <= CODE_LPC + FLAC_MAX_LPC_ORDER ? SUBFRAME_LPC
                                                                    : SUBFRAME_RESERVED;
}

PORTABLE uint32_t subframe_order_of(uint32_t code) {
    return code > CODE_LPC ? code - CODE_LPC : code >= CODE_FIXED ? code - CODE_FIXED : 0;
}

// A side channel is a difference, and so needs one more bit.
PORTABLE uint32_t subframe_depth(uint32_t frame_depth, enum stereo_mode mode, uint32_t channel) {
    return frame_depth + (mode != STEREO_LEFT_RIGHT && channel == (mode != STEREO_SIDE_RIGHT));
}
