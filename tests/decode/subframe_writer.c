#include "subframe_writer.h"

#include "base/portable.h"
#include "testdata/signals.h"

struct taps {
    uint32_t order, shift;
    uint32_t precision; // 0 for a fixed predictor
    int64_t weights[32];
};

static const int64_t polynomials[5][4] = {{0}, {1}, {2, -1}, {3, -3, 1}, {4, -6, 4, -1}};

static bool one_in(uint64_t *dice, uint32_t chances) {
    return dice_between(dice, 1, chances) == 1;
}

static struct taps draw_fixed_taps(uint64_t *dice, uint32_t most_order) {
    struct taps taps = {.order = dice_between(dice, 0, LESSER(most_order, 4))};
    memcpy(taps.weights, polynomials[taps.order], sizeof polynomials[0]);
    return taps;
}

// The weights are close to a polynomial's, which predicts well, or anything, or at their limits.
static struct taps draw_lpc_taps(uint64_t *dice, uint32_t most_order) {
    const uint32_t usual_order = one_in(dice, 2) ? 32 : 12, style = dice_between(dice, 0, 3);
    const uint32_t order = one_in(dice, 8) ? 32 : dice_between(dice, 1, usual_order);
    struct taps taps = {.order = LESSER(order, most_order)};
    taps.precision = one_in(dice, 4) ? 15 : dice_between(dice, 1, 15);
    taps.shift = style < 2 && taps.precision > 3 ? taps.precision - 3 : dice_between(dice, 0, 15);
    const int64_t half = 1 << (taps.precision - 1);
    const int64_t *polynomial = polynomials[dice_between(dice, 1, 2)];
    for (uint32_t j = 0; j < taps.order; j++) {
        const int64_t any = dice_between(dice, 0, 2 * half - 1) - half;
        const int64_t close = (j < 2 ? polynomial[j] * (1 << taps.shift) : 0) + any % 2;
        const int64_t weight = style < 2 ? close : style == 2 ? any : any < 0 ? -half : half;
        taps.weights[j] = GREATER(-half, LESSER(weight, half - 1));
    }
    return taps;
}

// False if a residual is too large to be legal.
static bool find_residual(const struct taps *taps, const int64_t *samples, uint32_t count,
                          int64_t *residual) {
    for (uint32_t i = taps->order; i < count; i++) {
        int64_t sum = 0;
        for (uint32_t j = 0; j < taps->order; j++)
            sum += taps->weights[j] * samples[i - 1 - j];
        residual[i] = samples[i] - (sum >> taps->shift);
        if (llabs(residual[i]) > INT32_MAX)
            return false;
    }
    return true;
}

static uint64_t folded(int64_t value) {
    return value < 0 ? -2 * value - 1 : 2 * value;
}

static uint32_t folded_width(const int64_t *values, uint32_t count) {
    uint64_t all = 0;
    for (uint32_t i = 0; i < count; i++)
        all |= folded(values[i]);
    return all ? 64 - __builtin_clzll(all) : 0;
}

// Mostly a good parameter; otherwise one that is too large, or that makes long runs of zeros.
static uint32_t draw_parameter(uint64_t *dice, const int64_t *values, uint32_t count,
                               uint32_t most) {
    uint64_t sum = 0, zeros = count * dice_between(dice, 1, 4);
    for (uint32_t i = 0; i < count; i++)
        sum += folded(values[i]);
    if (one_in(dice, 8))
        zeros += LESSER(100 * count, 3000);
    uint32_t parameter = 0;
    while (parameter < most && sum >> parameter > zeros)
        parameter++;
    return one_in(dice, 10) ? dice_between(dice, parameter, most) : parameter;
}

static void put_partition(struct bit_sink *sink, uint64_t *dice, const int64_t *values,
                          uint32_t count, uint32_t field) {
    const uint32_t escape = (1 << field) - 1, least_width = folded_width(values, count);
    if (least_width < 32 && one_in(dice, least_width ? 6 : 2)) {
        const uint32_t width = one_in(dice, 4) ? dice_between(dice, least_width, 31) : least_width;
        put_bits(sink, escape, field);
        put_bits(sink, width, 5);
        for (uint32_t i = 0; i < count; i++)
            put_bits(sink, values[i], width);
        return;
    }
    const uint32_t parameter = draw_parameter(dice, values, count, escape - 1);
    put_bits(sink, parameter, field);
    for (uint32_t i = 0; i < count; i++) {
        put_unary(sink, folded(values[i]) >> parameter);
        put_bits(sink, folded(values[i]), parameter);
    }
}

static void put_residual(struct bit_sink *sink, uint64_t *dice, const int64_t *residual,
                         uint32_t count, uint32_t order) {
    uint32_t deepest = 0;
    while (count % (2 << deepest) == 0 && count >> (deepest + 1) >= order)
        deepest++;
    const uint32_t depth = one_in(dice, 6) ? deepest : dice_between(dice, 0, deepest);
    const bool is_large = folded_width(residual + order, count - order) > 17;
    const uint32_t field = is_large || one_in(dice, 3) ? 5 : 4, length = count >> depth;
    put_bits(sink, field - 4, 2);
    put_bits(sink, depth, 4);
    for (uint32_t start = order, end = length; end <= count; start = end, end += length)
        put_partition(sink, dice, residual + start, end - start, field);
}

static void put_head(struct bit_sink *sink, uint32_t type, uint32_t wasted, const int64_t *samples,
                     uint32_t count, uint32_t depth) {
    put_bits(sink, type << 1 | (wasted > 0), 8);
    if (wasted)
        put_unary(sink, wasted - 1);
    for (uint32_t i = 0; i < count; i++)
        put_bits(sink, samples[i], depth - wasted);
}

static void put_weights(struct bit_sink *sink, const struct taps *taps) {
    put_bits(sink, taps->precision - 1, 4);
    put_bits(sink, taps->shift, 5);
    for (uint32_t j = 0; j < taps->order; j++)
        put_bits(sink, taps->weights[j], taps->precision);
}

static uint32_t draw_wasted_bits(uint64_t *dice, const int64_t *samples, uint32_t count,
                                 uint32_t depth) {
    uint64_t all = UINT64_C(1) << (depth - 1);
    for (uint32_t i = 0; i < count; i++)
        all |= (uint64_t)samples[i];
    const uint32_t most = __builtin_ctzll(all);
    return one_in(dice, 3) ? dice_between(dice, 0, most) : most;
}

void put_subframe(struct bit_sink *sink, uint64_t *dice, const int64_t *samples, uint32_t count,
                  uint32_t depth) {
    int64_t *shifted = calloc(2 * (size_t)count, sizeof *shifted), *residual = shifted + count;
    CHECK(shifted);
    const uint32_t wasted = draw_wasted_bits(dice, samples, count, depth);
    bool is_constant = true;
    for (uint32_t i = 0; i < count; i++) {
        shifted[i] = samples[i] >> wasted;
        is_constant &= samples[i] == samples[0];
    }
    const struct taps taps = count == 1 || one_in(dice, 3) ? draw_fixed_taps(dice, count - 1)
                                                           : draw_lpc_taps(dice, count - 1);
    if (is_constant && one_in(dice, 2)) {
        put_head(sink, 0, wasted, shifted, 1, depth);
    } else if (one_in(dice, 12) || !find_residual(&taps, shifted, count, residual)) {
        put_head(sink, 1, wasted, shifted, count, depth);
    } else {
        put_head(sink, (taps.precision ? 31 : 8) + taps.order, wasted, shifted, taps.order, depth);
        if (taps.precision)
            put_weights(sink, &taps);
        put_residual(sink, dice, residual, count, taps.order);
    }
    free(shifted);
}
