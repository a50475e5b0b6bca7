// Exact sums of products over samples: a slice's lag sums, and a refit's gradient.
#pragma once

#include <math.h>

#include "encode/cpu/routines.h"
#include "encode/cpu/whole_numbers.h"
#include "encode/model/refit.h"

// sums[k] += scale * the sum of factors[t] * signal[t - k], for so many lags as fit the registers.
PORTABLE void correlate_lags(const double *factors, const double *signal, uint32_t samples,
                             int64_t scale, int64_t *sums, const int lags) {
    real partial[13] = {0};
    for (size_t t = 0; t < samples; t += LANES) {
        const real factor = real_load(factors + t);
#pragma GCC unroll 13
        for (int k = 0; k < lags; k++)
            partial[k] = exact_multiply_add(factor, real_load(signal + t - k), partial[k]);
    }
#pragma GCC unroll 13
    for (int k = 0; k < lags; k++)
        sums[k] += scale * (int64_t)FOLD_LANES(partial[k], +);
}

static void correlate_exactly(const double *factors, const double *signal, uint32_t samples,
                              uint32_t order, int64_t scale, int64_t *sums) {
    if (order == 4)
        correlate_lags(factors, signal, samples, scale, sums, 5);
    else if (order == 8)
        correlate_lags(factors, signal, samples, scale, sums, 9);
    else if (order == 12)
        correlate_lags(factors, signal, samples, scale, sums, 13);
    else
        for (int first = 0; first <= FLAC_MAX_LPC_ORDER; first += 11)
            correlate_lags(factors, signal - first, samples, scale, sums + first, 11);
}

// Adds the sum of factors[t] * signal[t - k] to sums[k], for k from 0 to `order`. There are up to
// SLICE factors, padded with zeros to a whole vector. Where a sum could need more than a double's
// 53 bits, the factors are split into high and low halves.
static void correlate(const double *factors, const double *signal, uint32_t samples,
                      uint32_t product_bits, uint32_t order, int64_t *sums) {
    enum { SLICE_BITS = 8, HALF = 1 << 13 };
    if (product_bits + SLICE_BITS <= 53) {
        correlate_exactly(factors, signal, samples, order, 1, sums);
        return;
    }
    _Alignas(64) double high[SLICE], low[SLICE];
    for (size_t t = 0; t < samples; t += LANES) {
        const real factor = real_load(factors + t), top = real_round(factor * (1.0 / HALF));
        real_store(high + t, top);
        real_store(low + t, factor - top * (double)HALF);
    }
    correlate_exactly(high, signal, samples, order, HALF, sums);
    correlate_exactly(low, signal, samples, order, 1, sums);
}

static struct bit_usage find_bit_usage(const double *signal, uint32_t samples) {
    real_mask anys = {0}, alls = ~anys;
    size_t t = 0;
    for (; t + LANES <= samples; t += LANES) {
        const real_mask values = nearest_integers(real_load(signal + t));
        anys |= values;
        alls &= values;
    }
    int64_t any = FOLD_LANES(anys, |), all = FOLD_LANES(alls, &);
    for (; t < samples; t++) {
        any |= (int64_t)signal[t];
        all &= (int64_t)signal[t];
    }
    return (struct bit_usage){(uint32_t)any, (uint32_t)all, (all >= 0) | (any < 0) << 1};
}

// Copies signal[from] to signal[to - 1], shifted down to ANALYSIS_BITS. Returns 2^shift.
static int64_t copy_narrowed(const double *signal, int from, int to, double *copy) {
    uint32_t magnitudes = 0;
    for (int t = from; t < to; t++)
        magnitudes |= (uint32_t)(signal[t] < 0 ? -1 - signal[t] : signal[t]);
    const uint32_t shift = analysis_shift(magnitudes);
    for (int t = from; t < to; t++)
        copy[t] = (double)((int64_t)signal[t] >> shift);
    return INT64_C(1) << shift;
}

static struct bit_usage summarize_slice(const double *signal, uint32_t samples, bool starts_block,
                                        uint32_t bits, uint32_t order, struct columns slice) {
    const struct bit_usage usage = find_bit_usage(signal, samples);
    const uint32_t first = slice_first_target(samples, starts_block, order);
    slice.top[SLICE_TARGETS * slice.stride] = samples - first;
    slice.top[SLICE_WEIGHT * slice.stride] = variance_floor(usage);
    if (first == samples) {
        for (size_t row = SLICE_LAGS; row < SLICE_ROWS(order); row++)
            slice.top[row * slice.stride] = 0;
        return usage;
    }

    _Alignas(64) double narrowed[MARGIN + SLICE], padded[SLICE];
    double step = 1;
    if (bits > ANALYSIS_BITS) {
        memset(narrowed, 0, sizeof narrowed);
        step = (double)copy_narrowed(signal, (int)(first - order), (int)samples, narrowed + MARGIN);
        signal = narrowed + MARGIN;
    }
    const double *targets = signal;
    if (first || samples < SLICE) {
        memset(padded, 0, sizeof padded);
        memcpy(padded + first, signal + first, (samples - first) * sizeof *padded);
        targets = padded;
    }
    int64_t sums[FLAC_MAX_LPC_ORDER + 1] = {0};
    correlate(targets, signal, samples, 2 * (bits - 1), order, sums);

    for (size_t k = 0; k <= order; k++)
        slice.top[(SLICE_LAGS + k) * slice.stride] = (double)sums[k] * (step * step);
    const double *head = signal + first - 1, *tail = signal + samples - 1;
    for (size_t k = 0; k < order; k++) {
        slice.top[(SLICE_HEAD(order) + k) * slice.stride] = *head-- * step;
        slice.top[(SLICE_TAIL(order) + k) * slice.stride] = *tail-- * step;
    }
    return usage;
}

static void sum_gradient(const struct subframe *subframe, const double *signal,
                         const uint32_t *residual, uint32_t order, int64_t *sums) {
    const struct rice_coding *rice = &subframe->rice;
    const uint32_t length = subframe->samples >> rice->partition_order;
    const uint32_t least = least_rice_parameter(rice);
    int64_t lags[FLAC_MAX_LPC_ORDER + 1] = {0};
    for (uint32_t start = 0; start < subframe->samples; start += SLICE) {
        const uint32_t end = LESSER(start + SLICE, subframe->samples);
        _Alignas(64) double derivatives[SLICE] = {0};
        for (uint32_t from = GREATER(start, order), to; from < end; from = to) {
            const uint32_t parameter = rice->parameters[from / length];
            const int32_t scale = huber_scale(parameter, least);
            to = LESSER(end, (from / length + 1) * length);
            for (size_t t = from; t < to; t++)
                derivatives[t - start] = huber_ramp(residual[t], parameter) * scale;
        }
        correlate(derivatives, signal + start, end - start,
                  HUBER_RAMP_BITS + HUBER_SCALE_BITS + subframe->bits - 1, order, lags);
    }
    memcpy(sums, lags + 1, order * sizeof *sums);
}
