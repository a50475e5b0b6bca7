#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

#include "../flacuda/music.h"
#include "bench.h"

// Longer sources are cut, and shorter ones repeat.
enum { MAX_FILE_SAMPLES = 1 << 25, GENERATED_SAMPLES = 1 << 20 };

// Values are left-justified in 32 bits, as libsndfile gives them.
struct source {
    flacuda_format format;
    int32_t *values;
    size_t samples;
};

static struct source generate(flacuda_format format) {
    struct source source = {format, NULL, GENERATED_SAMPLES};
    source.values = allocate(source.samples * format.channels, sizeof *source.values);
    generate_music(source.values, source.samples, format.channels);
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
    const struct source source = request->path ? read_file(request) : generate(request->format);
    const uint32_t bits = source.format.bits_per_sample;
    struct audio audio = {.format = source.format,
                          .sample_bytes = packed_width(bits) * source.format.channels};
    audio.format.sample_type = packed_type(bits);
    audio.samples = request->megabytes * 1000000 / audio.sample_bytes;
    audio.pcm = allocate(audio.samples, audio.sample_bytes);

    const size_t lap = source.samples < audio.samples ? source.samples : audio.samples;
    pack_values(audio.pcm, source.values, lap * audio.format.channels, bits);
    for (size_t done = lap; done < audio.samples; done += lap) {
        const size_t samples = lap < audio.samples - done ? lap : audio.samples - done;
        memcpy(audio.pcm + done * audio.sample_bytes, audio.pcm, samples * audio.sample_bytes);
    }
    free(source.values);
    return audio;
}
