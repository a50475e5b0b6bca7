#include "pcm/arrays.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/caller.h"
#include "pcm/sample.h"
#include "pcm/values.h"

bool pcm_layout_import_type(struct pcm_layout *layout, const flacuda_format *theirs,
                            struct failure *failure) {
    static const uint8_t type_bytes[] = {
        [FLACUDA_SAMPLE_INT8] = 1,  [FLACUDA_SAMPLE_INT16] = 2,   [FLACUDA_SAMPLE_INT24] = 3,
        [FLACUDA_SAMPLE_INT32] = 4, [FLACUDA_SAMPLE_FLOAT32] = 4, [FLACUDA_SAMPLE_FLOAT64] = 8,
    };
    flacuda_format format = {0};
    if (!caller_require(theirs, "the format", failure) ||
        !caller_import(&format, sizeof format, theirs, "flacuda_format", failure) ||
        !caller_check_unset(format.reserved, "flacuda_format", failure))
        return false;
    if ((unsigned)format.sample_type >= COUNT_OF(type_bytes))
        return fail(failure, FLACUDA_ERROR_ARGUMENT, "%d is not a sample type", format.sample_type);
    const unsigned value_bytes = type_bytes[format.sample_type];
    if (format.bits_per_sample > 8 * value_bytes)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "bits_per_sample is %" PRIu32 ", but the sample type has only %u bits",
                    format.bits_per_sample, 8 * value_bytes);
    *layout = (struct pcm_layout){
        .format = {format.sample_rate, format.channels, format.bits_per_sample},
        .value_bytes = value_bytes,
        .is_float = format.sample_type == FLACUDA_SAMPLE_FLOAT32 ||
                    format.sample_type == FLACUDA_SAMPLE_FLOAT64,
        .planar = format.planar && format.channels != 1,
        .clip = format.clip != 0,
        .channel_mask = format.channel_mask,
    };
    return true;
}

bool pcm_layout_import(struct pcm_layout *layout, const flacuda_format *theirs,
                       struct failure *failure) {
    if (!pcm_layout_import_type(layout, theirs, failure))
        return false;
    if (layout->is_float && !layout->format.bits)
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "FLAC holds integers: give the depth (bits_per_sample) to round floats to");
    if (!layout->format.bits)
        layout->format.bits = 8 * layout->value_bytes;
    return true;
}

static struct value_layout value_layout_of(const struct pcm_layout *layout) {
    if (!layout->is_float)
        return layout_right_justified(layout->value_bytes, layout->format.bits);
    return (struct value_layout){.coding = layout->clip ? PCM_CLIPPED_FLOAT : PCM_FLOAT,
                                 .width = layout->value_bytes,
                                 .bits = layout->format.bits};
}

bool pcm_layout_is_canonical(const struct pcm_layout *layout) {
    const struct value_layout values = value_layout_of(layout);
    return !layout->planar && values_are_canonical(&values);
}

struct pcm_source pcm_source_at(const struct pcm_layout *layout, const void *pcm,
                                uint64_t plane_stride, uint64_t position) {
    struct pcm_source source = {.planes = {pcm}, .position = position};
    for (uint32_t channel = 1; layout->planar && channel < layout->format.channels; channel++)
        source.planes[channel] = source.planes[channel - 1] + plane_stride * layout->value_bytes;
    return source;
}

static const uint8_t *value_address(const struct pcm_layout *layout,
                                    const struct pcm_source *source, uint64_t position,
                                    uint32_t channel) {
    const uint64_t sample = position - source->position;
    if (layout->planar)
        return source->planes[channel] + sample * layout->value_bytes;
    return source->planes[0] + (sample * layout->format.channels + channel) * layout->value_bytes;
}

static bool refuse_float_value(const uint8_t *stored, unsigned width, uint64_t position,
                               uint32_t channel, struct failure *failure) {
    const bool is_double = width == sizeof(double);
    // Volatile, since GCC 14 for Arm crashes if a stored_double becomes an argument.
    const volatile double value =
        is_double ? *(const stored_double *)stored : *(const stored_float *)stored;
    if (isnan(value))
        return fail(failure, FLACUDA_ERROR_ARGUMENT,
                    "sample %" PRIu64 " of channel %" PRIu32 " is NaN", position, channel);
    // So many digits tell 1.0 from the next value.
    return fail(failure, FLACUDA_ERROR_ARGUMENT,
                "sample %" PRIu64 " of channel %" PRIu32 " is %.*g, beyond full scale (-1 to 1); "
                "scale the audio down, or allow clipping with flacuda_format.clip",
                position, channel, is_double ? 17 : 8, value);
}

// Names the first value from `position` on that does not fit. There must be one within `samples`.
static bool refuse_misfit(const struct pcm_layout *layout, const struct pcm_source *source,
                          uint64_t position, size_t samples, struct failure *failure) {
    const struct value_layout values = value_layout_of(layout);
    const uint32_t channels = layout->format.channels;
    uint8_t unused[sizeof(int32_t)];
    size_t i = 0;
    while (i + 1 < samples * channels &&
           values_convert(&values,
                          value_address(layout, source, position + i / channels, i % channels), 1,
                          unused))
        i++;
    position += i / channels;
    const uint32_t channel = i % channels;
    const uint8_t *stored = value_address(layout, source, position, channel);
    if (layout->is_float)
        return refuse_float_value(stored, layout->value_bytes, position, channel, failure);
    const int32_t value = load_value(stored, layout->value_bytes);
    return fail(failure, FLACUDA_ERROR_ARGUMENT,
                "sample %" PRIu64 " of channel %" PRIu32 " is %" PRId32
                ", which does not fit in %" PRIu32 " bits",
                position, channel, value, layout->format.bits);
}

// Interleaved samples are converted as one long plane.
static bool convert(const struct pcm_layout *layout, const struct pcm_source *source,
                    uint64_t position, size_t samples, uint8_t *pcm) {
    const struct value_layout values = value_layout_of(layout);
    const uint32_t channels = layout->format.channels, plane_count = layout->planar ? channels : 1;
    const uint8_t *planes[FLAC_MAX_CHANNELS];
    for (uint32_t plane = 0; plane < plane_count; plane++)
        planes[plane] = value_address(layout, source, position, plane);
    return values_interleave(&values, planes, plane_count,
                             layout->planar ? samples : samples * channels, pcm);
}

bool pcm_convert(const struct pcm_layout *layout, const struct pcm_source *source,
                 uint64_t position, size_t samples, uint8_t *pcm, struct failure *failure) {
    // The search for a misfit goes value by value, so it is kept to this many samples.
    enum { STEP_SAMPLES = 4096 };
    const size_t sample_bytes = SAMPLE_BYTES(layout->format);
    if (samples && pcm_layout_is_canonical(layout)) {
        memcpy(pcm, value_address(layout, source, position, 0), samples * sample_bytes);
        return true;
    }
    // This may be a caller's thread, with a rounding mode of its own.
    const int rounding = fegetround();
    fesetround(FE_TONEAREST);
    bool ok = true;
    for (size_t done = 0; ok && done < samples; done += STEP_SAMPLES) {
        const size_t count = LESSER(samples - done, STEP_SAMPLES);
        ok = convert(layout, source, position + done, count, pcm + done * sample_bytes) ||
             refuse_misfit(layout, source, position + done, count, failure);
    }
    fesetround(rounding);
    return ok;
}
