// libebur128 weights the audio and measures each tenth of a second. The gates are applied here, to
// those measures: its own would keep a meter of 280 kB for every track of an album, and add up each
// sample four times.
#include "pcm/loudness.h"

#include <ebur128.h>
#include <math.h>

#include "base/array.h"
#include "pcm/sample.h"
#include "pcm/speakers.h"

enum { STEP_MILLISECONDS = 100, STEPS_PER_BLOCK = 4, BATCH_VALUES = 4096 };

#define ABSOLUTE_GATE 1e-7 // -70 LUFS
#define RELATIVE_GATE 0.1  // 10 LU under the mean

struct meter {
    ebur128_state *state;
    struct audio_format format;
    size_t step, filled; // samples in a step, and in the present one so far
    int32_t lowest, highest;
    bool lacks_memory;
    int32_t values[BATCH_VALUES];
};

// Scales to 32 bits. A constant `width` lets the loop be vectorized.
static inline void widen(struct meter *meter, const uint8_t *pcm, size_t count, uint32_t width) {
    const uint32_t shift = 32 - meter->format.bits;
    int32_t lowest = meter->lowest, highest = meter->highest;
    for (size_t i = 0; i < count; i++) {
        const int32_t value = (int32_t)((uint32_t)load_value(pcm + i * width, width) << shift);
        meter->values[i] = value;
        lowest = LESSER(lowest, value);
        highest = GREATER(highest, value);
    }
    meter->lowest = lowest;
    meter->highest = highest;
}

static void add_samples(struct meter *meter, const uint8_t *pcm, size_t samples) {
    const size_t count = samples * meter->format.channels;
    if (VALUE_BYTES(meter->format) == 2)
        widen(meter, pcm, count, 2);
    else
        widen(meter, pcm, count, VALUE_BYTES(meter->format));
    meter->lacks_memory |= ebur128_add_frames_int(meter->state, meter->values, samples) != 0;
    meter->filled += samples;
}

static void end_step(struct loudness *loudness) {
    struct meter *meter = loudness->meter;
    double lufs;
    meter->filled = 0;
    if (ARRAY_MAKE_ROOM(loudness->powers, loudness->count, &(struct failure){0}) &&
        ebur128_loudness_window(meter->state, STEP_MILLISECONDS, &lufs) == EBUR128_SUCCESS)
        loudness->powers[loudness->count++] = pow(10, lufs / 10);
    else
        meter->lacks_memory = true;
}

static void measure(struct loudness *loudness, struct view pcm) {
    struct meter *meter = loudness->meter;
    const size_t sample_bytes = SAMPLE_BYTES(meter->format);
    for (size_t at = 0, samples; at < pcm.count; at += samples * sample_bytes) {
        samples = LESSER((pcm.count - at) / sample_bytes, BATCH_VALUES / meter->format.channels);
        samples = LESSER(samples, meter->step - meter->filled);
        add_samples(meter, pcm.bytes + at, samples);
        if (meter->filled == meter->step)
            end_step(loudness);
    }
}

static void take(struct tap *const *taps, const struct view *pcm, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        measure((struct loudness *)taps[i], pcm[i]);
}

static void free_meter(struct loudness *loudness) {
    if (loudness->meter && loudness->meter->state)
        ebur128_destroy(&loudness->meter->state);
    free(loudness->meter);
    loudness->meter = NULL;
}

static bool finish(struct tap *tap, struct failure *failure) {
    struct loudness *loudness = (struct loudness *)tap;
    const struct meter *meter = loudness->meter;
    const bool lacks_memory = meter->lacks_memory;
    loudness->peak = fmax(meter->highest, -(double)meter->lowest) * 0x1p-31;
    free_meter(loudness);
    return !lacks_memory || fail_out_of_memory(failure);
}

// Only the weight matters: none for the subwoofer, and 1.5 dB more beside and behind the listener.
static int role_of(uint32_t speaker) {
    const uint32_t surrounds = SPEAKER_BACK_LEFT | SPEAKER_BACK_RIGHT | SPEAKER_BACK_CENTRE |
                               SPEAKER_SIDE_LEFT | SPEAKER_SIDE_RIGHT | SPEAKER_TOP_BACK_LEFT |
                               SPEAKER_TOP_BACK_CENTRE | SPEAKER_TOP_BACK_RIGHT;
    if (speaker == SPEAKER_LOW_FREQUENCY)
        return EBUR128_UNUSED;
    return speaker & surrounds ? EBUR128_LEFT_SURROUND : EBUR128_LEFT;
}

bool loudness_init(struct loudness *loudness, struct audio_format format, uint32_t speakers,
                   struct failure *failure) {
    struct meter *meter = calloc(1, sizeof *meter);
    *loudness = (struct loudness){.tap = {take, finish, .needs_own_thread = true}, .meter = meter};
    if (!meter)
        return fail_out_of_memory(failure);
    meter->format = format;
    meter->step = format.sample_rate * STEP_MILLISECONDS / 1000;
    meter->state = ebur128_init(format.channels, format.sample_rate, EBUR128_MODE_M);
    if (!meter->state)
        return fail_out_of_memory(failure);
    for (unsigned i = 0; i < format.channels; i++, speakers &= speakers - 1)
        ebur128_set_channel(meter->state, i,
                            format.channels == 1 ? EBUR128_DUAL_MONO
                                                 : role_of(speakers & -speakers));
    return true;
}

void loudness_free(struct loudness *loudness) {
    free_meter(loudness);
    free(loudness->powers);
    *loudness = (struct loudness){0};
}

// Over the overlapping blocks of 400 ms that reach the gate; 0 if none does.
static double mean_power(const struct loudness *recordings, size_t count, double gate) {
    double sum = 0, blocks = 0;
    for (const struct loudness *one = recordings; one < recordings + count; one++) {
        for (size_t first = 0; first + STEPS_PER_BLOCK <= one->count; first++) {
            double power = 0;
            for (size_t i = 0; i < STEPS_PER_BLOCK; i++)
                power += one->powers[first + i] / STEPS_PER_BLOCK;
            sum += power >= gate ? power : 0;
            blocks += power >= gate;
        }
    }
    return blocks > 0 ? sum / blocks : 0;
}

double loudness_integrated(const struct loudness *recordings, size_t count) {
    const double gate = RELATIVE_GATE * mean_power(recordings, count, ABSOLUTE_GATE);
    const double power = mean_power(recordings, count, fmax(gate, ABSOLUTE_GATE));
    return power > 0 ? 10 * log10(power) : -INFINITY;
}
