// Predicts several subframes at once, one in each lane of a vector or two.
//
// The arithmetic is in doubles, which serve every depth and order: while the samples before fit 32
// bits, a prediction needs at most 52, and is exact. It is rounded down by adding a number so large
// that no bits are left for a fraction. The sum's low bits then hold an integer, so the residual
// can go in and the sample come out with no conversion.
#pragma once

#include <string.h>

#include "decode/cpu/batch.h"
#include "decode/cpu/vector.h"

enum {
    MAX_VECTORS = 2, // one's arithmetic fills the time that the other waits for its last sample
    MAX_LANES = MAX_VECTORS * WIDTH,
    TILE = 2 * WIDTH, // the values of one lane that a vector holds
    STRIDE = 4,       // steps whose sums grow side by side
    LAP = 64,         // steps before the history is moved back to its start
};

#define ROUNDER 0x1.8p52
#define ROUNDER_BITS UINT64_C(0x4338000000000000)

// A sample is "raised" by half of its range, so that it fits if it has no bit beyond its depth.
struct lanes {
    doubles weights[FLAC_MAX_LPC_ORDER][MAX_VECTORS]; // with the shift applied
    doubles history[FLAC_MAX_LPC_ORDER + LAP][MAX_VECTORS];
    doubles bias[MAX_VECTORS];     // turns rounding to the nearest into rounding down
    doubles lowering[MAX_VECTORS]; // from a rounded sum to its sample
    words raising[MAX_VECTORS];    // from a residual plus 2^31 to the number that rounds its sum
    half_words halves[MAX_VECTORS];
    words used[MAX_VECTORS]; // the bits of all rounded sums
    int32_t *values[MAX_LANES];
};

static inline void load_lane(struct lanes *lanes, uint32_t index, const struct channel *channel,
                             uint32_t order) {
    const uint32_t v = index / WIDTH, lane = index % WIDTH, half = 1u << (channel->depth - 1);
    const double scale = 1.0 / (1 << channel->shift);
    int32_t *values = lanes->values[index] = channel->values + channel->done;
    for (int j = 0; j < (int)order; j++) {
        lanes->weights[j][v][lane] = (double)channel->weights[j] * scale;
        lanes->history[FLAC_MAX_LPC_ORDER - 1 - j][v][lane] =
            j < (int)channel->order ? values[-1 - j] : 0;
    }
    lanes->bias[v][lane] = (scale - 1) / 2;
    lanes->lowering[v][lane] = ROUNDER + half;
    lanes->raising[v][lane] = ROUNDER_BITS + half - (1u << 31);
    lanes->halves[v][2 * lane] = lanes->halves[v][2 * lane + 1] = half;
    lanes->used[v][lane] = 0;
}

// Each word of the tile gets two successive residuals of one lane, plus 2^31.
PORTABLE void load_tile(const struct lanes *lanes, uint32_t v, size_t step, words tile[WIDTH]) {
    words rows[WIDTH];
    FULLY_UNROLLED
    for (int lane = 0; lane < WIDTH; lane++) {
        half_words folded;
        memcpy(&folded, lanes->values[v * WIDTH + lane] + step, sizeof folded);
        rows[lane] = (words)(folded >> 1 ^ ((1u << 31) - (folded & 1)));
    }
    transpose(rows);
    FULLY_UNROLLED
    for (int row = 0; row < WIDTH; row++)
        tile[row] = rows[row];
}

PORTABLE void store_tile(const struct lanes *lanes, uint32_t v, size_t step,
                         const words tile[WIDTH]) {
    words rows[WIDTH];
    FULLY_UNROLLED
    for (int row = 0; row < WIDTH; row++)
        rows[row] = (words)((half_words)tile[row] - lanes->halves[v]);
    transpose(rows);
    FULLY_UNROLLED
    for (int lane = 0; lane < WIDTH; lane++) {
        const words row = rows[lane];
        memcpy(lanes->values[v * WIDTH + lane] + step, &row, sizeof row);
    }
}

// Turns STRIDE residuals of each lane, from `step` of its tile on, into raised samples. The oldest
// samples are weighed first, so that little waits for the newest.
PORTABLE void predict_stride(struct lanes *lanes, doubles (*now)[MAX_VECTORS],
                             words tiles[MAX_VECTORS][WIDTH], int step, int order, int vectors) {
    doubles sums[MAX_VECTORS][STRIDE];
    FULLY_UNROLLED
    for (int n = 0; n < vectors * STRIDE; n++)
        sums[n / STRIDE][n % STRIDE] = lanes->bias[n / STRIDE];
    for (int j = order - 1; j >= STRIDE; j--) {
        FULLY_UNROLLED
        for (int n = 0; n < vectors * STRIDE; n++) {
            const int v = n / STRIDE, t = n % STRIDE;
            sums[v][t] = multiply_add(lanes->weights[j][v], now[t - 1 - j][v], sums[v][t]);
        }
    }
    FULLY_UNROLLED
    for (int n = 0; n < vectors * STRIDE; n++) {
        const int t = n / vectors, v = n % vectors;
        FULLY_UNROLLED
        for (int j = STRIDE - 1; j >= 0; j--)
            sums[v][t] = multiply_add(lanes->weights[j][v], now[t - 1 - j][v], sums[v][t]);
        words *pair = &tiles[v][(step + t) / 2];
        const words residual = t % 2 ? *pair >> 32 : *pair & UINT32_MAX;
        sums[v][t] += (doubles)(residual + lanes->raising[v]);
        now[t][v] = sums[v][t] - lanes->lowering[v];
        if (t % 2) {
            const words first = (words)sums[v][t - 1], second = (words)sums[v][t];
            lanes->used[v] |= first | second;
            *pair = (first & UINT32_MAX) | second << 32;
        }
    }
}

PORTABLE void run_lanes(struct lanes *lanes, size_t steps, int order, int vectors) {
    doubles(*const start)[MAX_VECTORS] = lanes->history + FLAC_MAX_LPC_ORDER;
    for (size_t step = 0; step < steps; step += TILE) {
        words tiles[MAX_VECTORS][WIDTH];
        FULLY_UNROLLED
        for (int v = 0; v < vectors; v++)
            load_tile(lanes, v, step, tiles[v]);
        FULLY_UNROLLED
        for (int t = 0; t < TILE; t += STRIDE)
            predict_stride(lanes, start + step % LAP + t, tiles, t, order, vectors);
        FULLY_UNROLLED
        for (int v = 0; v < vectors; v++)
            store_tile(lanes, v, step, tiles[v]);
        if ((step + TILE) % LAP == 0)
            memcpy(start - order, start + LAP - order, order * sizeof *start);
    }
}

// Advances up to MAX_LANES channels by as many tiles as the shortest has. Spare lanes repeat the
// first channel's work.
static inline void predict_in_lanes(struct channel *const *channels, uint32_t count) {
    uint32_t order = STRIDE, steps = FLAC_MAX_BLOCK;
    for (uint32_t i = 0; i < count; i++) {
        order = GREATER(order, channels[i]->order);
        steps = LESSER(steps, (channels[i]->count - channels[i]->done) / TILE * TILE);
    }
    struct lanes lanes;
    for (uint32_t i = 0; i < ROUND_UP(count, WIDTH); i++)
        load_lane(&lanes, i, channels[i < count ? i : 0], order);
    if (count > WIDTH)
        run_lanes(&lanes, steps, order, MAX_VECTORS);
    else
        run_lanes(&lanes, steps, order, 1);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t used = lanes.used[i / WIDTH][i % WIDTH] ^ ROUNDER_BITS;
        channels[i]->overflows = used >> channels[i]->depth;
        channels[i]->done += steps;
    }
}
