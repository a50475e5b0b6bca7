// Predicts a tile of samples, a strip in each lane, as the format defines it and in 64-bit sums.
#pragma once

#include "encode/model/pass.h"
#include "signal.cuh"

namespace check {

constexpr uint32_t TILE_SAMPLES = HINTED_STRIP * WARP;

// One instruction on a GPU, where nvcc would widen the operands first and spend three. The encoder
// has the like, but a mistake in shared code would escape the check.
PORTABLE int64_t add_product(int64_t sum, int32_t coefficient, int32_t sample) {
#ifdef __CUDA_ARCH__
    asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(sum) : "r"(coefficient), "r"(sample));
    return sum;
#else
    return sum + (int64_t)coefficient * sample;
#endif
}

PORTABLE int64_t add_product(int64_t sum, int32_t coefficient, int64_t sample) {
    return sum + coefficient * sample;
}

// It lies in a warp's shared memory.
template <int BITS> struct tile {
    using Sample = typename signal<BITS>::Sample;
    static constexpr uint32_t HISTORY = FLAC_MAX_LPC_ORDER;

    // A row for each strip, after those of the history. The padding spreads lanes over the banks.
    alignas(16) Sample samples[(HISTORY + TILE_SAMPLES) / HINTED_STRIP][HINTED_STRIP + 4];
    alignas(16) int32_t coefficients[FLAC_MAX_LPC_ORDER]; // zero past the order
    int32_t residuals[HINTED_STRIP][WARP];

    MEMBER void load(signal<BITS> &source, uint32_t start, uint32_t last) {
        Sample *place = &samples[lane_index() / HINTED_STRIP][lane_index() % HINTED_STRIP];
        __syncwarp();
        source.template load<(HISTORY + TILE_SAMPLES) / WARP>(
            start - HISTORY + lane_index(), last, [=](int i, Sample sample) {
                place[i * (WARP / HINTED_STRIP) * (HINTED_STRIP + 4)] = sample;
            });
        __syncwarp();
    }

    // A bit for each sample of this lane's strip that is not its prediction plus its residual.
    MEMBER uint32_t mismatches(uint32_t order, uint32_t shift) const {
        int64_t sums[HINTED_STRIP] = {};
        ROLLED
        for (uint32_t lags_done = 0; lags_done < order; lags_done += 4) {
            Sample earlier[HINTED_STRIP + 4];
            fetch<HINTED_STRIP + 4>(lags_done + 4, earlier);
            const int4 quad = *(const int4 *)(coefficients + lags_done);
            const int32_t factors[] = {quad.x, quad.y, quad.z, quad.w};
            UNROLLED
            for (int k = 0; k < 4; k++) {
                UNROLLED
                for (int i = 0; i < HINTED_STRIP; i++)
                    sums[i] = add_product(sums[i], factors[k], earlier[i + 3 - k]);
            }
        }
        Sample strip[HINTED_STRIP];
        fetch<HINTED_STRIP>(0, strip);
        uint32_t wrong = 0;
        UNROLLED
        for (int i = 0; i < HINTED_STRIP; i++)
            if ((sums[i] >> shift) + residuals[i][lane_index()] != strip[i])
                wrong |= 1 << i;
        return wrong;
    }

  private:
    // COUNT samples that start `back` before this lane's strip. Both are multiples of 4.
    template <int COUNT> MEMBER void fetch(uint32_t back, Sample *into) const {
        struct alignas(16) four_samples {
            Sample at[4];
        };
        UNROLLED
        for (uint32_t i = 0, t = HISTORY - back; i < COUNT; i += 4, t += 4) {
            const four_samples four =
                *(const four_samples *)&samples[lane_index() + t / HINTED_STRIP][t % HINTED_STRIP];
            UNROLLED
            for (int k = 0; k < 4; k++)
                into[i + k] = four.at[k];
        }
    }
};

} // namespace check
