#include "pcm/export.h"

#include <fenv.h>

#include "pcm/store.h"
#include "pcm/values.h"

// Values widened at a time: few enough to stay in the nearest cache.
enum { CACHED_VALUES = 2048 };

struct pcm_target pcm_target_at(const struct clip_layout *layout, void *array,
                                uint64_t plane_stride) {
    struct pcm_target target = {{array}};
    for (uint32_t plane = 1; plane < clip_plane_count(layout); plane++)
        target.planes[plane] = target.planes[plane - 1] + plane_stride * layout->value_bytes;
    return target;
}

struct pcm_target pcm_target_after(const struct clip_layout *layout, struct pcm_target target,
                                   uint64_t samples) {
    for (uint32_t plane = 0; plane < clip_plane_count(layout); plane++)
        target.planes[plane] += samples * clip_sample_step(layout);
    return target;
}

PORTABLE void store_integers(const int32_t *restrict words, size_t stride, size_t count,
                             uint8_t *restrict to, uint32_t width) {
    for (size_t i = 0; i < count; i++)
        store_value(to + i * width, words[i * stride], width);
}

PORTABLE void store_reals(const int32_t *restrict words, size_t stride, size_t count,
                          uint8_t *restrict to, uint32_t bits, uint32_t width) {
    for (size_t i = 0; i < count; i++)
        store_real(to + i * width, words[i * stride], bits, width);
}

// Stores `count` words that lie `stride` apart.
PORTABLE void store_plane(const struct clip_layout *layout, const int32_t *words, size_t stride,
                          size_t count, uint8_t *to) {
    if (!layout->is_float)
        WITH_CONSTANT_WIDTH(layout->value_bytes, store_integers, words, stride, count, to);
    else if (layout->value_bytes == sizeof(float))
        store_reals(words, stride, count, to, layout->format.bits, sizeof(float));
    else
        store_reals(words, stride, count, to, layout->format.bits, sizeof(double));
}

PORTABLE void store_means(struct clip_layout layout, const int32_t *restrict words, size_t samples,
                          uint8_t *restrict to, uint32_t channels) {
    for (size_t i = 0; i < samples; i++) {
        int64_t sum = 0;
        for (uint32_t channel = 0; channel < channels; channel++)
            sum += words[i * channels + channel];
        store_mean(to + i * layout.value_bytes, sum, channels, layout.format.bits, layout.is_float,
                   layout.value_bytes);
    }
}

// Stereo gets loops of its own, which the compiler can vectorize.
static void store_samples(const struct clip_layout *layout, const int32_t *words, size_t samples,
                          struct pcm_target target) {
    const uint32_t channels = layout->format.channels;
    if (layout->is_mixed && channels == 2) {
        store_means(*layout, words, samples, target.planes[0], 2);
    } else if (layout->is_mixed && channels > 2) {
        store_means(*layout, words, samples, target.planes[0], channels);
    } else if (!layout->is_planar) {
        store_plane(layout, words, 1, samples * channels, target.planes[0]);
    } else if (channels == 2) {
        store_plane(layout, words, 2, samples, target.planes[0]);
        store_plane(layout, words + 1, 2, samples, target.planes[1]);
    } else {
        for (uint32_t channel = 0; channel < channels; channel++)
            store_plane(layout, words + channel, channels, samples, target.planes[channel]);
    }
}

// The commonest conversion needs no widening first, and is exact in any rounding mode.
static void export_16_bits_as_floats(const uint8_t *restrict pcm, size_t count, uint32_t bits,
                                     uint8_t *restrict to) {
    for (size_t i = 0; i < count; i++)
        store_real(to + i * sizeof(float), load_value(pcm + 2 * i, 2), bits, sizeof(float));
}

void pcm_export(const struct clip_layout *layout, const uint8_t *pcm, size_t samples,
                struct pcm_target target) {
    const struct audio_format format = layout->format;
    if (layout->is_canonical) {
        memcpy(target.planes[0], pcm, samples * SAMPLE_BYTES(format));
        return;
    }
    if (VALUE_BYTES(format) == 2 && layout->is_float && layout->value_bytes == sizeof(float) &&
        clip_sample_step(layout) == format.channels * sizeof(float)) {
        export_16_bits_as_floats(pcm, samples * format.channels, format.bits, target.planes[0]);
        return;
    }
    // This may be a caller's thread, with a rounding mode of its own.
    const int rounding = fegetround();
    fesetround(FE_TONEAREST);
    const struct value_layout as_words = layout_right_justified(sizeof(int32_t), format.bits);
    const size_t step = CACHED_VALUES / format.channels;
    int32_t words[CACHED_VALUES];
    for (size_t done = 0; done < samples; done += step) {
        const size_t count = LESSER(samples - done, step);
        values_store(&as_words, pcm + done * SAMPLE_BYTES(format), count * format.channels,
                     (uint8_t *)words);
        store_samples(layout, words, count, pcm_target_after(layout, target, done));
    }
    fesetround(rounding);
}

void pcm_export_zeros(const struct clip_layout *layout, size_t samples, struct pcm_target target) {
    for (uint32_t plane = 0; plane < clip_plane_count(layout); plane++)
        memset(target.planes[plane], 0, samples * clip_sample_step(layout));
}
