// Values go through a small array of 32-bit words, so that each step is a loop that vectorizes.
#include "pcm/layout.h"

#include "base/portable.h"

enum { BATCH = 2048 };

// The width and order are constants in each inlined copy of these two.
PORTABLE void widen_as(const uint8_t *restrict stored, size_t count, uint32_t *restrict words,
                       bool big_endian, size_t width) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word = 0;
        for (size_t b = 0; b < width; b++)
            word |= (uint32_t)stored[i * width + (big_endian ? b : width - 1 - b)] << (24 - 8 * b);
        words[i] = word;
    }
}

PORTABLE void narrow_as(const uint32_t *restrict words, size_t count, uint8_t *restrict pcm,
                        size_t width) {
    for (size_t i = 0; i < count; i++)
        for (size_t b = 0; b < width; b++)
            pcm[i * width + b] = (uint8_t)(words[i] >> 8 * b);
}

// Puts each stored value at the top of a word.
PORTABLE void widen(const uint8_t *stored, size_t count, uint32_t *words, uint32_t width,
                    bool big_endian) {
    WITH_CONSTANT_WIDTH(width, widen_as, stored, count, words, big_endian);
}

PORTABLE uint8_t *narrow(const uint32_t *words, size_t count, uint8_t *pcm, uint32_t bits) {
    WITH_CONSTANT_WIDTH(DIVIDE_UP(bits, 8), narrow_as, words, count, pcm);
    return pcm + count * DIVIDE_UP(bits, 8);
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

// Moves each value to the bottom of its word, and returns the bits that this lost.
PORTABLE uint32_t justify(const struct stored_layout *layout, uint32_t *words, size_t count) {
    const uint32_t sign = layout->coding == PCM_UNSIGNED ? UINT32_C(1) << 31 : 0;
    const uint32_t up = layout->headroom, down = 32 - layout->bits;
    uint32_t lost = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t word = words[i] ^ sign;
        words[i] = (uint32_t)((int32_t)(word << up) >> down);
        lost |= word ^ words[i] << (down - up);
    }
    return lost;
}

PORTABLE bool convert(const struct stored_layout *layout, const uint8_t *stored, size_t count,
                      uint8_t *pcm) {
    uint32_t words[BATCH], lost = 0;
    for (size_t done = 0; done < count; done += BATCH, stored += (size_t)BATCH * layout->width) {
        const size_t batch = LESSER(count - done, BATCH);
        if (layout->coding == PCM_MU_LAW) {
            for (size_t i = 0; i < batch; i++)
                words[i] = (uint32_t)expand_mu_law(stored[i]);
        } else if (layout->coding == PCM_A_LAW) {
            for (size_t i = 0; i < batch; i++)
                words[i] = (uint32_t)expand_a_law(stored[i]);
        } else {
            if (layout->big_endian)
                widen(stored, batch, words, layout->width, true);
            else
                widen(stored, batch, words, layout->width, false);
            lost |= justify(layout, words, batch);
        }
        pcm = narrow(words, batch, pcm, layout->bits);
    }
    return !lost;
}

#ifdef __x86_64__
// Three-byte values need a byte shuffle, which x86-64's baseline lacks.
__attribute__((target("avx2"))) static bool convert_avx2(const struct stored_layout *layout,
                                                         const uint8_t *stored, size_t count,
                                                         uint8_t *pcm) {
    return convert(layout, stored, count, pcm);
}
#endif

bool layout_convert(const struct stored_layout *layout, const uint8_t *stored, size_t count,
                    uint8_t *pcm) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return convert_avx2(layout, stored, count, pcm);
#endif
    return convert(layout, stored, count, pcm);
}

bool layout_is_canonical(const struct stored_layout *layout) {
    return layout->coding == PCM_SIGNED && layout->bits == 8 * layout->width &&
           (!layout->big_endian || layout->width == 1);
}

bool interleave_planes(const int32_t *const *planes, uint32_t channels, uint32_t bits,
                       size_t samples, uint8_t *pcm) {
    const struct stored_layout decoded = {.bits = bits, .headroom = 32 - bits};
    uint32_t words[BATCH], lost = 0;
    for (size_t done = 0; done < samples;) {
        const size_t batch = LESSER(samples - done, BATCH / channels);
        for (size_t channel = 0; channel < channels; channel++)
            for (size_t i = 0; i < batch; i++)
                words[i * channels + channel] = (uint32_t)planes[channel][done + i];
        lost |= justify(&decoded, words, batch * channels);
        pcm = narrow(words, batch * channels, pcm, bits);
        done += batch;
    }
    return !lost;
}
