#include "testdata/signals.h"

#include <stdlib.h>

#include "base/portable.h"

uint64_t dice_bits(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15); // SplitMix64
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

uint32_t dice_between(uint64_t *state, uint32_t least, uint32_t most) {
    return least + (uint32_t)(dice_bits(state) % ((uint64_t)most - least + 1));
}

// From -1 up to 1.
static double dice_level(uint64_t *state) {
    return (double)(int64_t)dice_bits(state) * 0x1p-63;
}

const char *signal_name(enum signal_kind kind) {
    static const char *const names[SIGNAL_KIND_COUNT] = {
        "music", "silence", "dc",     "noise",  "extremes",     "wasted",  "identical", "inverted",
        "tone",  "sweep",   "square", "clicks", "near-silence", "clipped", "upsampled", "collage"};
    return names[kind];
}

// The sine of `turns` whole turns, which is not negative.
static double sine(double turns) {
    const double angle = (turns - (double)(int64_t)(turns + 0.5)) * 6.283185307179586;
    double term = angle, sum = angle;
    for (int power = 3; power < 27; power += 2) {
        term *= -angle * angle / (power * (power - 1));
        sum += term;
    }
    return sum;
}

enum { VOICES = 5 };

struct band {
    struct {
        double feedback, last, before_last;
    } voices[VOICES];
    uint64_t dice;
};

// `top` is the highest pitch, in turns a sample.
static struct band band_tune(uint64_t seed, double top) {
    struct band band = {.dice = seed};
    for (int v = 0; v < VOICES; v++)
        band.voices[v].feedback = 2 * sine(0.25 + top * (0.51 + 0.49 * dice_level(&band.dice)));
    return band;
}

static void band_play(struct band *band, double hiss, uint32_t channels, double *levels) {
    const double damping = 0.9993;
    for (uint32_t c = 0; c < channels; c++)
        levels[c] = hiss * dice_level(&band->dice);
    for (uint32_t v = 0; v < VOICES; v++) {
        const bool struck = dice_bits(&band->dice) % 6000 == 0;
        const double level = damping * (band->voices[v].feedback * band->voices[v].last -
                                        damping * band->voices[v].before_last) +
                             (struck ? 0.04 : 0.0006) * dice_level(&band->dice);
        band->voices[v].before_last = band->voices[v].last;
        band->voices[v].last = level;
        for (uint32_t c = 0; c < channels; c++)
            levels[c] += level * (1 - 0.06 * ((v + c) % 3));
    }
}

// One sample of each channel, where full scale is 1. Values outside that are clipped later.
static void play(enum signal_kind kind, struct band *band, struct audio_format format, size_t time,
                 double pitch, double *levels) {
    const double step = 1.0 / (double)(UINT64_C(1) << (format.bits - 1)), t = (double)time;
    band_play(band, kind == SIGNAL_UPSAMPLED ? 0 : 0.0004, format.channels, levels);
    const double first = levels[0];
    for (uint32_t c = 0; c < format.channels; c++) {
        double *level = &levels[c];
        switch (kind) {
        case SIGNAL_SILENCE:
            *level = 0;
            break;
        case SIGNAL_DC:
            *level = c % 2 ? -1 : pitch;
            break;
        case SIGNAL_NOISE:
            *level = dice_level(&band->dice);
            break;
        case SIGNAL_EXTREMES:
            *level = (time + c) % 2 ? 1 : -1;
            break;
        case SIGNAL_IDENTICAL_CHANNELS:
            *level = first;
            break;
        case SIGNAL_INVERTED_CHANNELS:
            *level = (c % 2 ? -4 : 4) * first;
            break;
        case SIGNAL_TONE:
            *level = 0.9 * sine(pitch * t + 0.1 * c);
            break;
        case SIGNAL_SWEEP:
            *level = 0.7 * sine(pitch * t * t * 2e-5 + 0.1 * c);
            break;
        case SIGNAL_SQUARE:
            *level = sine(pitch * t / 8 + 0.1 * c) < 0 ? -0.6 : 0.6;
            break;
        case SIGNAL_CLICKS:
            *level = dice_bits(&band->dice) % 1500 ? 0 : dice_level(&band->dice);
            break;
        case SIGNAL_NEAR_SILENCE:
            *level = 0.6 * step * dice_level(&band->dice);
            break;
        case SIGNAL_CLIPPED:
            *level *= 12;
            break;
        default:
            break;
        }
    }
}

static void generate(enum signal_kind kind, struct audio_format format, size_t samples,
                     uint64_t seed, int32_t *values) {
    const double scale = (double)(UINT64_C(1) << (format.bits - 1));
    // A multiple of 50 Hz at the CD rate, so that tones repeat exactly, as test tones do.
    const double pitch = dice_between(&seed, 1, 60) * 50 / 44100.0;
    struct band band = band_tune(seed, kind == SIGNAL_UPSAMPLED ? 0.04 : 0.15);
    for (size_t time = 0; time < samples; time++) {
        double levels[FLAC_MAX_CHANNELS] = {0};
        play(kind, &band, format, time, pitch, levels);
        for (uint32_t c = 0; c < format.channels; c++) {
            const double clipped = GREATER(-scale, LESSER(levels[c] * scale, scale - 1));
            const int32_t value = (int32_t)(clipped + (clipped < 0 ? -0.5 : 0.5));
            const uint32_t wasted = kind == SIGNAL_WASTED_BITS ? format.bits / 4 + c % 2 : 0;
            *values++ = value & -(1 << wasted);
        }
    }
}

int32_t *signal_values(enum signal_kind kind, struct audio_format format, size_t samples,
                       uint64_t seed) {
    int32_t *values = calloc(samples * format.channels + 1, sizeof *values);
    if (!values)
        abort();
    if (kind != SIGNAL_COLLAGE) {
        generate(kind, format, samples, seed, values);
        return values;
    }
    for (size_t done = 0, piece; done < samples; done += piece) {
        piece = dice_between(&seed, 1, 6000);
        piece = LESSER(piece, samples - done);
        kind = dice_between(&seed, 0, SIGNAL_COLLAGE - 1);
        generate(kind, format, piece, seed, values + done * format.channels);
    }
    return values;
}

uint8_t *signal_pcm(enum signal_kind kind, struct audio_format format, size_t samples,
                    uint64_t seed) {
    int32_t *values = signal_values(kind, format, samples, seed);
    uint8_t *pcm = (uint8_t *)values; // packed in place: no value grows
    for (size_t i = 0; i < samples * format.channels; i++) {
        const uint32_t value = (uint32_t)values[i];
        for (uint32_t byte = 0; byte < VALUE_BYTES(format); byte++)
            pcm[i * VALUE_BYTES(format) + byte] = (uint8_t)(value >> 8 * byte);
    }
    return pcm;
}
