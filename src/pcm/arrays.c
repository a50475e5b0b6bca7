#include "pcm/arrays.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>

#include "base/caller.h"
#include "pcm/sample.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "callers' values are copied as they are");

// Samples converted at a time: few enough to stay in the nearest cache.
enum { CHUNK_SAMPLES = 512 };

bool pcm_layout_import(struct pcm_layout *layout, const flacuda_format *theirs,
                       struct failure *failure) {
    static const uint8_t type_bytes[] = {
        [FLACUDA_SAMPLE_INT8] = 1,  [FLACUDA_SAMPLE_INT16] = 2,   [FLACUDA_SAMPLE_INT24] = 3,
        [FLACUDA_SAMPLE_INT32] = 4, [FLACUDA_SAMPLE_FLOAT32] = 4,
    };
    flacuda_format format = {0};
    if (!caller_require(theirs, "the format", failure) ||
        !caller_import(&format, sizeof format, theirs, "flacuda_format", failure) ||
        !caller_check_unset(format.reserved, "flacuda_format", failure))
        return false;
    if ((unsigned)format.sample_type >= COUNT_OF(type_bytes))
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "%d is not a sample type", format.sample_type);
    if (format.sample_type == FLACUDA_SAMPLE_FLOAT32 && format.bits_per_sample == 0)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "FLAC holds integers: give the depth (bits_per_sample) to round floats to");
    const unsigned value_bytes = type_bytes[format.sample_type];
    if (format.bits_per_sample > 8 * value_bytes)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "bits_per_sample is %" PRIu32 ", but the sample type has only %u bits",
                    format.bits_per_sample, 8 * value_bytes);
    *layout = (struct pcm_layout){
        .format = {format.sample_rate, format.channels,
                   format.bits_per_sample ? format.bits_per_sample : 8 * value_bytes},
        .type = format.sample_type,
        .value_bytes = value_bytes,
        .planar = format.planar && format.channels > 1,
        .clip = format.clip != 0,
        .channel_mask = format.channel_mask,
    };
    return true;
}

bool pcm_layout_is_canonical(const struct pcm_layout *layout) {
    return !layout->planar && layout->type != FLACUDA_SAMPLE_FLOAT32 &&
           layout->format.bits == 8 * layout->value_bytes;
}

struct pcm_source pcm_source_at(const struct pcm_layout *layout, const void *pcm,
                                uint64_t plane_stride, uint64_t position) {
    struct pcm_source source = {.planes = {pcm}, .position = position};
    for (uint32_t channel = 1; layout->planar && channel < layout->format.channels; channel++)
        source.planes[channel] = source.planes[channel - 1] + plane_stride * layout->value_bytes;
    return source;
}

// The loaders return whether every value is valid. They never stop early, so that they vectorize.
PORTABLE bool load_integers(const uint8_t *in, size_t count, uint32_t bits, int32_t *values,
                            unsigned width) {
    unsigned misfits = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = pcm_load_value(in + i * width, width);
        misfits |= !sample_fits(values[i], bits);
    }
    return !misfits;
}

static bool load_floats(const uint8_t *in, size_t count, uint32_t bits, bool clip,
                        int32_t *values) {
    unsigned misfits = 0;
    for (size_t i = 0; i < count; i++) {
        const int32_t pattern = pcm_load_value(in + i * sizeof(float), sizeof(float));
        misfits |= !float_fits(pattern, clip);
        values[i] = sample_from_float(pattern, bits);
    }
    return !misfits;
}

static bool load_values(const struct pcm_layout *layout, const uint8_t *in, size_t count,
                        int32_t *values) {
    const uint32_t bits = layout->format.bits;
    if (layout->type == FLACUDA_SAMPLE_FLOAT32)
        return load_floats(in, count, bits, layout->clip, values);
    return WITH_CONSTANT_WIDTH(layout->value_bytes, load_integers, in, count, bits, values);
}

PORTABLE void store_values(const int32_t *values, size_t count, uint8_t *out, size_t spacing,
                           unsigned width) {
    if (spacing == 1)
        for (size_t i = 0; i < count; i++)
            memcpy(out + i * width, &values[i], width);
    else
        for (size_t i = 0; i < count; i++)
            memcpy(out + i * spacing * width, &values[i], width);
}

static const uint8_t *value_address(const struct pcm_layout *layout,
                                    const struct pcm_source *source, uint64_t position,
                                    uint32_t channel) {
    const uint64_t sample = position - source->position;
    if (layout->planar)
        return source->planes[channel] + sample * layout->value_bytes;
    return source->planes[0] + (sample * layout->format.channels + channel) * layout->value_bytes;
}

static bool report_float(int32_t pattern, uint64_t position, uint32_t channel,
                         struct failure *failure) {
    float value;
    memcpy(&value, &pattern, sizeof value);
    if (isnan(value))
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "sample %" PRIu64 " of channel %" PRIu32 " is NaN", position, channel);
    // Eight digits tell 1.0 from the next float.
    return fail(failure, FLACUDA_ERROR_ARGUMENT,
                "sample %" PRIu64 " of channel %" PRIu32 " is %.8g, beyond full scale (-1 to 1); "
                "scale the audio down, or allow clipping with flacuda_format.clip",
                position, channel, value);
}

// Finds the first invalid value in a chunk that has one.
static bool report_misfit(const struct pcm_layout *layout, const struct pcm_source *source,
                          uint64_t position, size_t samples, struct failure *failure) {
    const uint32_t channels = layout->format.channels;
    int32_t value = 0;
    size_t i = 0;
    while (i + 1 < samples * channels &&
           load_values(layout, value_address(layout, source, position + i / channels, i % channels),
                       1, &value))
        i++;
    position += i / channels;
    const uint32_t channel = i % channels;
    value = pcm_load_value(value_address(layout, source, position, channel), layout->value_bytes);
    if (layout->type == FLACUDA_SAMPLE_FLOAT32)
        return report_float(value, position, channel, failure);
    return fail(failure, FLACUDA_ERROR_ARGUMENT,
                "sample %" PRIu64 " of channel %" PRIu32 " is %" PRId32
                ", which does not fit in %" PRIu32 " bits",
                position, channel, value, layout->format.bits);
}

// Interleaved samples are converted as one long plane.
static bool convert_chunk(const struct pcm_layout *layout, const struct pcm_source *source,
                          uint64_t position, size_t samples, uint8_t *pcm) {
    const unsigned width = VALUE_BYTES(layout->format);
    const uint32_t planes = layout->planar ? layout->format.channels : 1;
    const size_t count = samples * layout->format.channels / planes;
    int32_t values[CHUNK_SAMPLES * FLAC_MAX_CHANNELS];
    for (uint32_t plane = 0; plane < planes; plane++) {
        if (!load_values(layout, value_address(layout, source, position, plane), count, values))
            return false;
        WITH_CONSTANT_WIDTH(width, store_values, values, count, pcm + (size_t)plane * width,
                            planes);
    }
    return true;
}

bool pcm_convert(const struct pcm_layout *layout, const struct pcm_source *source,
                 uint64_t position, size_t samples, uint8_t *pcm, struct failure *failure) {
    const size_t sample_bytes = SAMPLE_BYTES(layout->format);
    if (samples && pcm_layout_is_canonical(layout)) {
        memcpy(pcm, value_address(layout, source, position, 0), samples * sample_bytes);
        return true;
    }
    // This may be a caller's thread, with a rounding mode of its own.
    const int rounding = fegetround();
    fesetround(FE_TONEAREST);
    bool ok = true;
    for (size_t done = 0; ok && done < samples; done += CHUNK_SAMPLES) {
        const size_t count = LESSER(samples - done, CHUNK_SAMPLES);
        ok = convert_chunk(layout, source, position + done, count, pcm + done * sample_bytes) ||
             report_misfit(layout, source, position + done, count, failure);
    }
    fesetround(rounding);
    return ok;
}
