#include <math.h>
#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

// Longer sources are cut, and shorter ones repeat.
enum { MAX_FILE_SAMPLES = 1 << 25, GENERATED_SAMPLES = 1 << 20 };

// Values are left-justified in 32 bits, as libsndfile gives them.
struct source {
    flacuda_format format;
    int32_t *values;
    size_t samples;
};

// From 0 to 1, and the same on every system: the generator that POSIX gives for erand48.
static double uniform(uint64_t *state) {
    *state = (*state * 0x5DEECE66D + 0xB) % (UINT64_C(1) << 48);
    return ldexp((double)*state, -48);
}

// Plucked notes over a little noise: about as hard to predict as a recording.
static struct source generate(flacuda_format format) {
    enum { VOICES = 6, NOTE_SAMPLES = 9000 };
    struct source source = {format, NULL, GENERATED_SAMPLES};
    source.values = allocate(source.samples * format.channels, sizeof *source.values);
    uint64_t seed = 0x300020001;
    struct {
        double now, before, feedback;
    } voices[VOICES] = {0};
    int32_t *next = source.values;
    for (size_t i = 0; i < source.samples; i++) {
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
        for (uint32_t channel = 0; channel < format.channels; channel++) {
            double sum = 0.004 * (uniform(&seed) - uniform(&seed));
            for (size_t v = 0; v < VOICES; v++)
                sum += voices[v].now * ((v + channel) % 3 ? 1 : 0.5);
            *next++ = (int32_t)(sum * INT32_MAX);
        }
    }
    return source;
}

static struct source read_file(const struct request *request) {
    static const int subtypes[] = {SF_FORMAT_PCM_S8, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24,
                                   SF_FORMAT_PCM_32};
    struct source source = {.format = request->format};
    SF_INFO info = {0};
    if (request->raw)
        info = (SF_INFO){
            .samplerate = (int)source.format.sample_rate,
            .channels = (int)source.format.channels,
            .format = SF_FORMAT_RAW | subtypes[(source.format.bits_per_sample - 1) / 8],
        };
    SNDFILE *file = sf_open(request->path, SFM_READ, &info);
    if (!file)
        die(EXIT_FAILURE, "%s: %s", request->path, sf_strerror(NULL));
    source.format.sample_rate = (uint32_t)info.samplerate;
    source.format.channels = (uint32_t)info.channels;
    source.format.bits_per_sample = 0;
    for (uint32_t i = 0; i < 4; i++)
        if ((info.format & SF_FORMAT_SUBMASK) == subtypes[i])
            source.format.bits_per_sample = 8 * (i + 1);
    if (source.format.bits_per_sample == 0)
        die(EXIT_FAILURE, "%s: not signed integer PCM", request->path);

    const sf_count_t wanted = info.frames < MAX_FILE_SAMPLES ? info.frames : MAX_FILE_SAMPLES;
    source.values = allocate((size_t)wanted * source.format.channels + 1, sizeof *source.values);
    source.samples = (size_t)sf_readf_int(file, source.values, wanted);
    sf_close(file);
    if (source.samples == 0)
        die(EXIT_FAILURE, "%s: no audio", request->path);
    return source;
}

struct audio audio_load(const struct request *request) {
    static const flacuda_sample_type types[] = {FLACUDA_SAMPLE_INT8, FLACUDA_SAMPLE_INT16,
                                                FLACUDA_SAMPLE_INT24, FLACUDA_SAMPLE_INT32};
    const struct source source = request->path ? read_file(request) : generate(request->format);
    const size_t width = (source.format.bits_per_sample + 7) / 8;
    struct audio audio = {.format = source.format, .sample_bytes = width * source.format.channels};
    audio.format.sample_type = types[width - 1];
    audio.samples = request->megabytes * 1000000 / audio.sample_bytes;
    audio.pcm = allocate(audio.samples, audio.sample_bytes);

    const size_t lap = source.samples < audio.samples ? source.samples : audio.samples;
    for (size_t i = 0; i < lap * audio.format.channels; i++) {
        const int32_t value = source.values[i] >> (32 - audio.format.bits_per_sample);
        memcpy(audio.pcm + i * width, &value, width);
    }
    for (size_t done = lap; done < audio.samples; done += lap) {
        const size_t samples = lap < audio.samples - done ? lap : audio.samples - done;
        memcpy(audio.pcm + done * audio.sample_bytes, audio.pcm, samples * audio.sample_bytes);
    }
    free(source.values);
    return audio;
}
