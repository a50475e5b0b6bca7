// Loads a signal from the planes. Mid and side are computed, and wasted bits removed, on each load:
// that costs less than storing them.
#pragma once

#include <type_traits>

#include "encode/model/pass.h"
#include "warp.cuh"

// A signal, from a multiple of 4 samples, in audio of up to BITS bits.
template <int BITS> struct signal_source {
    static constexpr bool PAIRED = BITS <= PAIRED_BITS;
    using Sample = std::conditional_t<BITS == 32, int64_t, int32_t>; // holds a side channel

    // Four samples, as they lie in the planes.
    struct words {
        int4 first, second;
    };

    const int32_t *first, *second;
    // If PAIRED, the multipliers of a word's halves, a byte each. If not, the second plane's.
    int32_t factors;
    uint32_t shift;
    bool has_second; // alike for all of a plan's signals, so that threads do not diverge

    MEMBER signal_source(const pass &pass, uint32_t first_sample, uint32_t signal,
                         uint32_t wasted) {
        const size_t plane = plane_samples(&pass);
        const bool mixed = tries_mid_side(&pass.plan) && signal >= SIGNAL_MID;
        const uint32_t channel = mixed ? 0 : signal;
        const int32_t other = !mixed ? 0 : signal == SIGNAL_MID ? 1 : -1;
        first = pass.planes + first_sample + (PAIRED ? channel / 2 : channel) * plane;
        second = first + (mixed ? plane : 0);
        factors = !PAIRED ? other : channel % 2 ? 0x100 : (other & 0xFF) << 8 | 1;
        shift = wasted + (other == 1);
        has_second = !PAIRED && tries_mid_side(&pass.plan);
    }

    MEMBER Sample mix(int32_t a, int32_t b) const {
        return (PAIRED ? __dp2a_lo(a, factors, 0) : (Sample)b * factors + a) >> shift;
    }

    MEMBER Sample at(int32_t t) const {
        return mix(__ldg(first + t), PAIRED ? 0 : __ldg(second + t));
    }

    // Loads four samples from `t`, a multiple of 4. Mixing is a separate call, so that many loads
    // can be in flight.
    MEMBER words load(int32_t t) const {
        return {__ldg((const int4 *)(first + t)),
                has_second ? __ldg((const int4 *)(second + t)) : int4{}};
    }

    MEMBER void mix(const words &loaded, Sample *samples) const {
        samples[0] = mix(loaded.first.x, loaded.second.x);
        samples[1] = mix(loaded.first.y, loaded.second.y);
        samples[2] = mix(loaded.first.z, loaded.second.z);
        samples[3] = mix(loaded.first.w, loaded.second.w);
    }
};
