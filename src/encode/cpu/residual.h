// A predictor's residual, and the Rice partitions that suit it.
#pragma once

#include "encode/cpu/routines.h"
#include "encode/cpu/whole_numbers.h"
#include "encode/model/rice.h"

enum { STRIP = 32 }; // residuals that are computed and summed together
enum { MAX_STRIP_TOTALS = FLAC_MAX_BLOCK / STRIP + 2 };

typedef uint32_t folded_vector __attribute__((vector_size(4 * LANES)));

// A predictor, negated and scaled so that the residual is the nearest integer to sample + bias +
// the sum of coefficient * earlier sample. That sum is a multiple of half the predictor's step, and
// less than 2^53 such halves, so it is exact in a double.
struct filter {
    double coefficients[FLAC_MAX_LPC_ORDER];
    double bias; // the prediction is rounded down, so the residual is rounded up
    size_t order;
};

// Computes one strip of residuals, folds them to unsigned into `folded`, and returns their sum in
// each lane. If `masked`, those before `first` or from `end` on become 0. A residual that is too
// large for FLAC sets bits above the 32nd in `overflow`.
PORTABLE real_bits fold_strip(const double *signal, const struct filter *filter, uint32_t *folded,
                              real_bits *overflow, const bool masked, int first, int end) {
    real sums[STRIP / LANES];
#pragma GCC unroll 16
    for (size_t v = 0; v < STRIP / LANES; v++)
        sums[v] = real_load(signal + v * LANES) + filter->bias;
    for (size_t k = 0; k < filter->order; k++) {
        const real coefficient = real_of(filter->coefficients[k]);
#pragma GCC unroll 16
        for (size_t v = 0; v < STRIP / LANES; v++)
            sums[v] =
                exact_multiply_add(coefficient, real_load(signal + v * LANES - k - 1), sums[v]);
    }
    real_bits total = {0};
#pragma GCC unroll 16
    for (size_t v = 0; v < STRIP / LANES; v++) {
        const real_mask residuals = nearest_integers(sums[v]);
        real_bits values = (real_bits)residuals << 1 ^ (real_bits)(residuals < 0);
        for (int lane = 0; masked && lane < LANES; lane++)
            if ((int)v * LANES + lane < first || (int)v * LANES + lane >= end)
                values[lane] = 0;
        *overflow |= values + 1;
        total += values;
        const folded_vector narrow = __builtin_convertvector(values, folded_vector);
        memcpy(folded + v * LANES, &narrow, sizeof narrow);
    }
    return total;
}

// `totals[i]` gets the sum of the first i strips. False if a residual is too large for FLAC.
static bool fold_residual(const struct predictor *predictor, const double *signal, uint32_t samples,
                          uint32_t *folded, uint64_t *totals) {
    const uint32_t order = predictor->order;
    const double step = 1.0 / (1 << predictor->shift);
    struct filter filter = {.bias = 0.5 - 0.5 * step, .order = order};
    for (uint32_t k = 0; k < order; k++)
        filter.coefficients[k] = -step * predictor->coefficients[k];
    real_bits overflow = {0};
    uint64_t total = *totals++ = 0;
    for (uint32_t t = 0; t < samples; t += STRIP) {
        real_bits sums = t > 0 && t + STRIP <= samples
                             ? fold_strip(signal + t, &filter, folded + t, &overflow, false, 0, 0)
                             : fold_strip(signal + t, &filter, folded + t, &overflow, true,
                                          (int)(order - t), (int)(samples - t));
        *totals++ = total += FOLD_LANES(sums, +);
    }
    return FOLD_LANES(overflow, |) >> 32 == 0;
}

// Chooses the parameters of one partition order from its partitions' sums, and returns their
// estimated bits.
static uint32_t estimate_partitions(const double *sums, uint32_t partition_order, uint32_t samples,
                                    uint32_t warm_up, int32_t max_parameter, int32_t *parameters) {
    const uint32_t partitions = 1u << partition_order;
    const float count = (float)(samples >> partition_order), per_count = 1 / count;
    const float first_count = count - (float)warm_up, per_first_count = 1 / first_count;
    int32_t bits = 0, largest = 0;
    for (uint32_t i = 0; i < partitions; i++) {
        const struct rice_choice estimate =
            rice_estimate((float)sums[i], i ? count : first_count, i ? per_count : per_first_count,
                          max_parameter);
        parameters[i] = estimate.parameter;
        largest = GREATER(largest, estimate.parameter);
        bits += estimate.bits;
    }
    return (uint32_t)bits + partitions * rice_field_bits(largest > RICE_NARROW_MAX);
}

// Returns the estimated bits of the best partitions. Ties go to the fewest.
static uint32_t choose_partitions(const struct plan *plan, const uint32_t *folded,
                                  const uint64_t *totals, uint32_t samples, uint32_t warm_up,
                                  struct rice_coding *rice) {
    const uint32_t finest = finest_partition_order(plan, samples, warm_up);
    double sums[MAX_PARTITIONS];
    uint64_t before = 0;
    for (uint32_t i = 0; i < 1u << finest; i++) {
        const uint32_t end = (i + 1) * (samples >> finest);
        uint64_t through = totals[end / STRIP];
        for (uint32_t t = end / STRIP * STRIP; t < end; t++)
            through += folded[t];
        sums[i] = (double)(int64_t)(through - before);
        before = through;
    }

    int32_t parameters[2 * MAX_PARTITIONS]; // those of order n start at 2^n
    uint32_t best = UINT32_MAX;
    for (uint32_t order = finest;; order--) {
        const uint32_t bits = estimate_partitions(
            sums, order, samples, warm_up, max_rice_parameter(plan), parameters + (1 << order));
        if (bits <= best) {
            best = bits;
            rice->partition_order = (uint16_t)order;
        }
        if (order <= plan->min_partition_order)
            break;
        for (size_t i = 0; i < 1u << (order - 1); i++)
            sums[i] = sums[2 * i] + sums[2 * i + 1];
    }
    const uint32_t partitions = 1u << rice->partition_order;
    int32_t largest = 0;
    for (uint32_t i = 0; i < partitions; i++) {
        rice->parameters[i] = (uint8_t)parameters[partitions + i];
        largest = GREATER(largest, parameters[partitions + i]);
    }
    rice->field_bits = (uint16_t)rice_field_bits(largest > RICE_NARROW_MAX);
    return best;
}

// The exact bits of all partitions, or HOPELESS_BITS if that is less.
static uint32_t count_partitions(const uint32_t *folded, uint32_t samples, uint32_t warm_up,
                                 const struct rice_coding *rice) {
    const uint32_t length = samples >> rice->partition_order;
    uint64_t bits = 0;
    for (uint32_t i = 0; i < 1u << rice->partition_order; i++, folded += length) {
        const uint32_t parameter = rice->parameters[i];
        bits += rice->field_bits + (length - (i ? 0 : warm_up)) * (parameter + 1);
        for (uint32_t t = 0; t < length; t++)
            bits += folded[t] >> parameter;
    }
    return (uint32_t)LESSER(bits, HOPELESS_BITS);
}

static uint32_t measure_residual(const struct plan *plan, const struct subframe *subframe,
                                 const struct predictor *predictor, const uint32_t *residual,
                                 const uint64_t *totals, struct rice_coding *rice) {
    const uint32_t samples = subframe->samples, overhead = subframe_overhead(subframe, predictor);
    const uint32_t size =
        overhead + choose_partitions(plan, residual, totals, samples, predictor->order, rice);
    if (!worth_counting(plan, subframe, size))
        return size;
    return overhead + count_partitions(residual, samples, predictor->order, rice);
}

static uint32_t measure(const struct plan *plan, const struct subframe *subframe,
                        const struct predictor *predictor, const double *signal, uint32_t *residual,
                        struct rice_coding *rice) {
    uint64_t totals[MAX_STRIP_TOTALS];
    if (!fold_residual(predictor, signal, subframe->samples, residual, totals))
        return HOPELESS_BITS;
    return measure_residual(plan, subframe, predictor, residual, totals, rice);
}

static uint32_t sift(const struct subframe *subframe, const struct predictor *predictor,
                     const double *signal, uint32_t *residual) {
    uint64_t totals[MAX_STRIP_TOTALS];
    if (!can_be_sifted(subframe, predictor) ||
        !fold_residual(predictor, signal, subframe->samples, residual, totals))
        return HOPELESS_BITS;
    return subframe_overhead(subframe, predictor) +
           count_partitions(residual, subframe->samples, predictor->order, &subframe->rice);
}

static void repartition(const struct plan *plan, struct subframe *subframe,
                        const uint32_t *residual) {
    uint64_t totals[MAX_STRIP_TOTALS], total = totals[0] = 0;
    for (size_t strip = 0; strip < DIVIDE_UP(subframe->samples, STRIP); strip++) {
        for (size_t i = 0; i < STRIP; i++)
            total += residual[strip * STRIP + i];
        totals[strip + 1] = total;
    }
    struct rice_coding rice;
    const uint32_t size =
        measure_residual(plan, subframe, &subframe->predictor, residual, totals, &rice);
    if (size < subframe->size) {
        subframe->size = size;
        subframe->rice = rice;
    }
}

static void find_residual(const struct subframe *subframe, const double *signal,
                          uint32_t *residual) {
    uint64_t totals[MAX_STRIP_TOTALS];
    fold_residual(&subframe->predictor, signal, subframe->samples, residual, totals);
}
