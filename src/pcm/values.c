// Values are loaded into a small array of 32-bit words and then stored from it, so that each of the
// two steps is a loop that vectorizes.
#include "pcm/values.h"

#include <string.h>

#include "base/isa.h"
#include "pcm/sample.h"

// Values converted at a time, over all planes: few enough to stay in the nearest cache.
enum { CACHED_VALUES = 2048 };

// Copies `count` values, which lie so many bytes apart. Four bytes move faster than three, so each
// but the last takes the next byte along: that byte is overwritten or ignored afterwards.
PORTABLE void copy_three_byte_values(uint8_t *restrict to, size_t to_stride,
                                     const uint8_t *restrict from, size_t from_stride,
                                     size_t count) {
    for (size_t i = 0; i + 1 < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, 4);
    memcpy(to + (count - 1) * to_stride, from + (count - 1) * from_stride, 3);
}

// Moves an integer from the low `width` bytes of a word to the top.
PORTABLE uint32_t move_to_top(uint32_t word, bool big_endian, uint32_t width) {
    const uint32_t spare_bits = 32 - 8 * width;
    if (!big_endian || width == 1)
        return word << spare_bits;
    if (width == 2)
        return (uint32_t)__builtin_bswap16((uint16_t)word) << spare_bits;
    return __builtin_bswap32(word) >> spare_bits << spare_bits;
}

// The loaders return whether every value fits. They never stop early, so that they vectorize.
PORTABLE bool load_integers(const struct value_layout *layout, const uint8_t *restrict stored,
                            size_t count, int32_t *restrict words, bool big_endian,
                            uint32_t width) {
    const uint32_t sign = layout->coding == PCM_UNSIGNED ? UINT32_C(1) << 31 : 0;
    const uint32_t up = layout->headroom, down = 32 - layout->bits;
    uint32_t lost_bits = 0;
    if (width == 3) {
        words[count - 1] = 0; // the copy sets only three of its bytes
        copy_three_byte_values((uint8_t *)words, sizeof *words, stored, 3, count);
    }
    for (size_t i = 0; i < count; i++) {
        const int32_t value = width == 3 ? words[i] : load_value(stored + i * width, width);
        const uint32_t word = move_to_top((uint32_t)value, big_endian, width) ^ sign;
        words[i] = (int32_t)(word << up) >> down;
        lost_bits |= word ^ (uint32_t)words[i] << (down - up);
    }
    return !lost_bits;
}

PORTABLE bool load_floats(const struct value_layout *layout, const uint8_t *restrict stored,
                          size_t count, int32_t *restrict words) {
    const bool clip = layout->coding == PCM_CLIPPED_FLOAT;
    const uint32_t bits = layout->bits;
    unsigned misfits = 0;
    for (size_t i = 0; i < count; i++) {
        const int32_t pattern = load_value(stored + i * sizeof(float), sizeof(float));
        misfits |= !float_fits(pattern, clip);
        words[i] = sample_from_float(pattern, bits);
    }
    return !misfits;
}

PORTABLE bool load_doubles(const struct value_layout *layout, const uint8_t *restrict stored,
                           size_t count, int32_t *restrict words) {
    const bool clip = layout->coding == PCM_CLIPPED_FLOAT;
    const uint32_t bits = layout->bits;
    unsigned misfits = 0;
    for (size_t i = 0; i < count; i++) {
        const int64_t pattern = ((const stored_int64 *)stored)[i];
        misfits |= !double_fits(pattern, clip);
        words[i] = sample_from_double(pattern, bits);
    }
    return !misfits;
}

// G.711 codes are a sign, a three-bit exponent and a four-bit mantissa, with some bits inverted.
PORTABLE int32_t expand_mu_law(uint32_t code) {
    code = ~code;
    const int32_t magnitude = (int32_t)((8 * (code & 15) + 132) << (code >> 4 & 7)) - 132;
    return code & 0x80 ? -magnitude : magnitude;
}

PORTABLE int32_t expand_a_law(uint32_t code) {
    code ^= 0x55;
    const uint32_t exponent = code >> 4 & 7, mantissa = 16 * (code & 15) + 8;
    const int32_t magnitude = (int32_t)(exponent ? (mantissa + 256) << exponent >> 1 : mantissa);
    return code & 0x80 ? magnitude : -magnitude;
}

PORTABLE bool load_words(const struct value_layout *layout, const uint8_t *restrict stored,
                         size_t count, int32_t *restrict words) {
    switch (layout->coding) {
    case PCM_MU_LAW:
        for (size_t i = 0; i < count; i++)
            words[i] = expand_mu_law(stored[i]);
        return true;
    case PCM_A_LAW:
        for (size_t i = 0; i < count; i++)
            words[i] = expand_a_law(stored[i]);
        return true;
    case PCM_FLOAT:
    case PCM_CLIPPED_FLOAT:
        return layout->width == sizeof(float) ? load_floats(layout, stored, count, words)
                                              : load_doubles(layout, stored, count, words);
    default:
        if (layout->big_endian)
            return WITH_CONSTANT_WIDTH(layout->width, load_integers, layout, stored, count, words,
                                       true);
        return WITH_CONSTANT_WIDTH(layout->width, load_integers, layout, stored, count, words,
                                   false);
    }
}

// `words` holds `count` values of one plane after another. One plane and two are the common cases,
// and get loops that the compiler can vectorize.
PORTABLE void store_words(const int32_t *restrict words, size_t count, uint8_t *restrict pcm,
                          size_t plane_count, size_t width) {
    if (plane_count == 1 && width == 3) {
        copy_three_byte_values(pcm, 3, (const uint8_t *)words, sizeof *words, count);
    } else if (plane_count == 1) {
        for (size_t i = 0; i < count; i++)
            memcpy(pcm + i * width, &words[i], width);
    } else if (plane_count == 2) {
        for (size_t i = 0; i < count; i++) {
            memcpy(pcm + 2 * i * width, &words[i], width);
            memcpy(pcm + (2 * i + 1) * width, &words[count + i], width);
        }
    } else {
        for (size_t plane = 0; plane < plane_count; plane++)
            for (size_t i = 0; i < count; i++)
                memcpy(pcm + (i * plane_count + plane) * width, &words[plane * count + i], width);
    }
}

PORTABLE bool interleave(const struct value_layout *layout, const uint8_t *const *planes,
                         size_t plane_count, size_t count, uint8_t *pcm) {
    const size_t width = DIVIDE_UP(layout->bits, 8), step = CACHED_VALUES / plane_count;
    int32_t words[CACHED_VALUES];
    for (size_t done = 0; done < count; done += step) {
        const size_t now = LESSER(count - done, step);
        for (size_t plane = 0; plane < plane_count; plane++)
            if (!load_words(layout, planes[plane] + done * layout->width, now, words + plane * now))
                return false;
        WITH_CONSTANT_WIDTH(width, store_words, words, now, pcm + done * plane_count * width,
                            plane_count);
    }
    return true;
}

PORTABLE void store_integers(const struct value_layout *layout, int32_t *restrict words,
                             size_t count, uint8_t *restrict stored, uint32_t width) {
    const uint32_t up = 8 * width - layout->headroom - layout->bits;
    const uint32_t sign = layout->coding == PCM_UNSIGNED ? UINT32_C(1) << (8 * width - 1) : 0;
    for (size_t i = 0; i < count; i++)
        words[i] = (int32_t)((uint32_t)words[i] << up ^ sign);
    if (layout->big_endian)
        for (size_t i = 0; i < count; i++)
            words[i] = (int32_t)(move_to_top((uint32_t)words[i], true, width) >> (32 - 8 * width));
    store_words(words, count, stored, 1, width);
}

PORTABLE void store(const struct value_layout *layout, const uint8_t *pcm, size_t count,
                    uint8_t *stored) {
    const uint32_t width = DIVIDE_UP(layout->bits, 8);
    const struct value_layout canonical = layout_of_width(PCM_SIGNED, width, false);
    int32_t words[CACHED_VALUES];
    for (size_t done = 0; done < count; done += CACHED_VALUES) {
        const size_t now = LESSER(count - done, CACHED_VALUES);
        load_words(&canonical, pcm + done * width, now, words);
        WITH_CONSTANT_WIDTH(layout->width, store_integers, layout, words, now,
                            stored + done * layout->width);
    }
}

#ifdef __x86_64__
// Three-byte values need a byte shuffle, which x86-64's baseline lacks.
__attribute__((target("avx2"))) static bool interleave_avx2(const struct value_layout *layout,
                                                            const uint8_t *const *planes,
                                                            size_t plane_count, size_t count,
                                                            uint8_t *pcm) {
    return interleave(layout, planes, plane_count, count, pcm);
}

__attribute__((target("avx2"))) static void
store_avx2(const struct value_layout *layout, const uint8_t *pcm, size_t count, uint8_t *stored) {
    store(layout, pcm, count, stored);
}
#endif

bool values_interleave(const struct value_layout *layout, const uint8_t *const *planes,
                       size_t plane_count, size_t count, uint8_t *pcm) {
#ifdef __x86_64__
    if (best_isa() >= ISA_AVX2)
        return interleave_avx2(layout, planes, plane_count, count, pcm);
#endif
    return interleave(layout, planes, plane_count, count, pcm);
}

void values_store(const struct value_layout *layout, const uint8_t *pcm, size_t count,
                  uint8_t *stored) {
#ifdef __x86_64__
    if (best_isa() >= ISA_AVX2) {
        store_avx2(layout, pcm, count, stored);
        return;
    }
#endif
    store(layout, pcm, count, stored);
}

bool values_are_canonical(const struct value_layout *layout) {
    return layout->coding == PCM_SIGNED && layout->bits == 8 * layout->width &&
           (!layout->big_endian || layout->width == 1);
}
