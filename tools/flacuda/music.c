#include "music.h"

#include <math.h>
#include <string.h>

// From 0 to 1, and the same on every system: the generator that POSIX gives for erand48.
static double uniform(uint64_t *state) {
    *state = (*state * 0x5DEECE66D + 0xB) % (UINT64_C(1) << 48);
    return ldexp((double)*state, -48);
}

void generate_music(int32_t *values, size_t samples, uint32_t channels) {
    enum { VOICES = 6, NOTE_SAMPLES = 9000 };
    uint64_t seed = 0x300020001;
    struct {
        double now, before, feedback;
    } voices[VOICES] = {0};
    for (size_t i = 0; i < samples; i++) {
        if (i % NOTE_SAMPLES == 0) {
            const double pitch = 0.02 * exp(3.5 * uniform(&seed));
            const size_t plucked = i / NOTE_SAMPLES % VOICES;
            voices[plucked].before = 0;
            voices[plucked].now = 0.12 * sin(pitch);
            voices[plucked].feedback = 2 * cos(pitch);
        }
        for (size_t v = 0; v < VOICES; v++) {
            const double decay = 0.99995, now = voices[v].now;
            voices[v].now = decay * (voices[v].feedback * now - decay * voices[v].before);
            voices[v].before = now;
        }
        for (uint32_t channel = 0; channel < channels; channel++) {
            double sum = 0.004 * (uniform(&seed) - uniform(&seed));
            for (size_t v = 0; v < VOICES; v++)
                sum += voices[v].now * ((v + channel) % 3 ? 1 : 0.5);
            *values++ = (int32_t)(sum * INT32_MAX);
        }
    }
}

size_t packed_width(uint32_t bits) {
    return (bits + 7) / 8;
}

flacuda_sample_type packed_type(uint32_t bits) {
    static const flacuda_sample_type types[] = {FLACUDA_SAMPLE_INT8, FLACUDA_SAMPLE_INT16,
                                                FLACUDA_SAMPLE_INT24, FLACUDA_SAMPLE_INT32};
    return types[packed_width(bits) - 1];
}

void pack_values(uint8_t *pcm, const int32_t *values, size_t count, uint32_t bits) {
    const size_t width = packed_width(bits);
    for (size_t i = 0; i < count; i++) {
        const int32_t value = values[i] >> (32 - bits);
        memcpy(pcm + i * width, &value, width);
    }
}
