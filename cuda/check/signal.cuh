// The samples that a subframe must decode to, straight from the job's canonical PCM.
#pragma once

#include <type_traits>

#include "decode/subframe.h"
#include "pcm/sample.h"
#include "warp.cuh"

namespace check {

// Mid and side determine left and right, so a frame with the right signals has the right channels.
template <int BITS> struct signal {
    using Sample = std::conditional_t<BITS == 32, int64_t, int32_t>; // holds a side channel
    static constexpr uint32_t WIDEST = DIVIDE_UP(BITS, 8);

    const uint8_t *pcm;   // the frame's
    int32_t right_factor; // 1 for mid, -1 for side, or 0
    uint32_t width, step; // in bytes
    uint32_t offset;      // of its channel's first value, or of the left one's
    uint32_t wasted = 0;
    Sample any_bits = 0; // of the samples that this lane has loaded

    MEMBER signal(const uint8_t *frame_pcm, audio_format format, stereo_mode mode, uint32_t channel)
        : pcm(frame_pcm),
          right_factor(subframe_depth(0, mode, channel) ? -1 : mode == STEREO_MID_SIDE),
          width(VALUE_BYTES(format)), step(width * format.channels),
          offset(right_factor ? 0 : channel * width) {
    }

    // Calls `use(i, sample)` for COUNT samples, WARP apart from `first`, without their wasted bits.
    // Those outside the block are its `last` one.
    template <int COUNT, class Use> MEMBER void load(uint32_t first, uint32_t last, Use use) {
        if (BITS == 32 || width == WIDEST)
            load<WIDEST, COUNT>(first, last, use);
        else
            load<WIDEST - 1, COUNT>(first, last, use);
    }

    MEMBER bool wastes_only_zeros() const {
        return any_bits >> wasted << wasted == any_bits;
    }

  private:
    template <uint32_t WIDTH, int COUNT, class Use>
    MEMBER void load(uint32_t first, uint32_t last, Use use) {
        Sample samples[COUNT];
        UNROLLED
        for (int i = 0; i < COUNT; i++) {
            const uint8_t *value = pcm + (LESSER(first + i * WARP, last) * step + offset);
            const Sample right = right_factor ? load_value(value + WIDTH, WIDTH) : 0;
            samples[i] = (load_value(value, WIDTH) + right_factor * right) >> (right_factor > 0);
        }
        UNROLLED
        for (int i = 0; i < COUNT; i++) {
            any_bits |= samples[i];
            use(i, samples[i] >> wasted);
        }
    }
};

} // namespace check
