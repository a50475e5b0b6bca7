// A subframe's residual, computed by a warp one tile at a time. A tile is a strip of consecutive
// samples for each lane. Computing it again in each kernel that needs it is cheaper than storing
// it.
#pragma once

#include "multiply.cuh"
#include "signal_source.cuh"

constexpr int STRIP = 16;
constexpr int TILE = STRIP * WARP;

template <typename T> struct __align__(16) four {
    T at[4];
};

// A warp's shared memory: a tile's samples, after those that its first are predicted from. Each
// strip is padded, so that lanes read from different banks.
template <int BITS> struct tile_memory {
    static constexpr int HISTORY_STRIPS = FLAC_MAX_LPC_ORDER / STRIP;
    four<typename signal_source<BITS>::Sample> strips[HISTORY_STRIPS + WARP][STRIP / 4 + 1];
    four<int32_t> coefficients[FLAC_MAX_LPC_ORDER / 4];
};

// A whole warp copies it.
PORTABLE void copy_predictor(predictor *to, const predictor *from) {
    static_assert((int)FLAC_MAX_LPC_ORDER == (int)WARP, "a lane to each coefficient");
    to->coefficients[lane_index()] = from->coefficients[lane_index()];
    if (lane_index() == 0) {
        to->order = from->order;
        to->precision = from->precision;
        to->shift = from->shift;
    }
}

template <int BITS> struct residual_tiles {
    using Sample = typename signal_source<BITS>::Sample;
    // Up to 16 bits, a prediction fits 32 bits: see magnitude_limit.
    using Sum = std::conditional_t<BITS <= 16, int32_t, int64_t>;

    tile_memory<BITS> &memory;
    const signal_source<BITS> source;
    const int samples;
    int order = 0;
    uint32_t shift = 0;
    bool overflowed = false; // in this lane: a residual was too large for FLAC

    // `first_sample` is the block's, in the planes.
    MEMBER residual_tiles(tile_memory<BITS> &warp_memory, const pass &pass, uint32_t first_sample,
                          uint32_t signal, const subframe *subframe)
        : memory(warp_memory), source(pass, first_sample, signal, subframe->wasted),
          samples((int)subframe->samples) {
    }

    // For a subframe of the trials.
    MEMBER residual_tiles(tile_memory<BITS> &warp_memory, const pass &pass, uint32_t index)
        : residual_tiles(warp_memory, pass, pass.trials[index / pass.plan.signals].first_sample,
                         index % pass.plan.signals, &pass.trial_subframes[index]) {
    }

    MEMBER void use(const predictor &predictor) {
        order = predictor.order;
        shift = predictor.shift;
        overflowed = false;
        __syncwarp();
        memory.coefficients[lane_index() / 4].at[lane_index() % 4] =
            predictor.coefficients[lane_index()];
        __syncwarp();
    }

    // Four samples, from `offset` (a multiple of 4) past the start of this lane's strip.
    MEMBER void read(int offset, Sample *into) const {
        const int place = offset + FLAC_MAX_LPC_ORDER;
        const four<Sample> got = memory.strips[lane_index() + place / STRIP][place % STRIP / 4];
        UNROLLED
        for (int i = 0; i < 4; i++)
            into[i] = got.at[i];
    }

    // Copies the tile at `start` to shared memory. Positions outside the block get samples from
    // inside it, which nothing uses.
    MEMBER void load_tile(int start) {
        constexpr int QUADS = (FLAC_MAX_LPC_ORDER + TILE) / 4, TURNS = DIVIDE_UP(QUADS, WARP);
        typename signal_source<BITS>::words loaded[TURNS];
        const uint32_t last = LESSER(samples - 1, start + TILE - 1) & -4;
        UNROLLED
        for (int turn = 0; turn < TURNS; turn++) {
            const uint32_t t = start - FLAC_MAX_LPC_ORDER + 4 * (turn * WARP + lane_index());
            loaded[turn] = source.load((int32_t)LESSER(t, last));
        }
        __syncwarp();
        const uint32_t strip = lane_index() / (STRIP / 4), quad = lane_index() % (STRIP / 4);
        UNROLLED
        for (int turn = 0; turn < TURNS; turn++) {
            four<Sample> mixed;
            source.mix(loaded[turn], mixed.at);
            if (turn * WARP + lane_index() < QUADS)
                memory.strips[turn * WARP / (STRIP / 4) + strip][quad] = mixed;
        }
        __syncwarp();
    }

    // Calls `visit(first_lag, history)` for the lags from 1 to `lags`, four at a time. The sample
    // `first_lag + k` before this lane's sample i is history[i + 3 - k].
    template <typename Visit> MEMBER void slide(int lags, Visit visit) const {
        Sample window[FLAC_MAX_LPC_ORDER + STRIP];
        UNROLLED
        for (int i = 0; i < STRIP; i += 4)
            read(i, window + FLAC_MAX_LPC_ORDER + i);
        UNROLLED
        for (int done = 0; done < FLAC_MAX_LPC_ORDER; done += 4) {
            if (done >= lags)
                break;
            Sample *history = window + FLAC_MAX_LPC_ORDER - done - 4;
            read(-done - 4, history);
            visit(done + 1, history);
        }
    }

    // This lane's residuals in the tile at `start`, folded to unsigned. The warm-up samples, and
    // positions past the block's end, get 0.
    MEMBER void fold(int start, uint32_t *folded) {
        load_tile(start);
        fold_loaded(start, folded);
    }

    // The same for a tile that has been loaded, which may serve several predictors.
    MEMBER void fold_loaded(int start, uint32_t *folded) {
        Sum predictions[STRIP] = {};
        slide(order, [&](int first_lag, const Sample *history) {
            const four<int32_t> coefficients = memory.coefficients[first_lag / 4];
            UNROLLED
            for (int k = 0; k < 4; k++) {
                UNROLLED
                for (int i = 0; i < STRIP; i++)
                    predictions[i] =
                        multiply_add(coefficients.at[k], history[i + 3 - k], predictions[i]);
            }
        });
        Sample strip[STRIP];
        Sum residuals[STRIP];
        UNROLLED
        for (int i = 0; i < STRIP; i += 4)
            read(i, strip + i);
        UNROLLED
        for (int i = 0; i < STRIP; i++)
            residuals[i] = strip[i] - (predictions[i] >> shift);
        if (start == 0 || start + TILE > samples) {
            const int strip_start = start + (int)lane_index() * STRIP;
            UNROLLED
            for (int i = 0; i < STRIP; i++)
                if (i < order - strip_start || i >= samples - strip_start)
                    residuals[i] = 0;
        }
        UNROLLED
        for (int i = 0; i < STRIP; i++) {
            const int32_t residual = (int32_t)residuals[i];
            folded[i] = (uint32_t)residual << 1 ^ (uint32_t)(residual >> 31);
            if (sizeof(Sum) == 8)
                overflowed |= (uint64_t)(residuals[i] + INT32_MAX) >= UINT32_MAX;
        }
    }

    MEMBER bool has_residual(int t) const {
        return t >= order && t < samples;
    }
};
