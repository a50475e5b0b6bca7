#include "decoded.h"

#include <math.h>

#include "base/bytes.h"

enum { COUNT_AT = 21, MD5_AT = 26 };

struct recording record(enum signal_kind kind, struct audio_format format, size_t samples,
                        int level) {
    flacuda_context *context = make_context(FLACUDA_BACKEND_CPU, 1);
    flacuda_settings settings = settings_at(level);
    settings.lax = 1;
    struct recording recording = {.audio = make_audio(kind, format, samples, samples)};
    recording.flac = encode(context, &recording.audio, &settings, NULL);
    recording.flac.data = realloc(recording.flac.data, recording.flac.bytes);
    CHECK(recording.flac.data);
    flacuda_context_destroy(context);
    return recording;
}

void recording_free(struct recording recording) {
    free(recording.audio.values);
    free(recording.flac.data);
}

void claim_samples(struct output flac, uint64_t samples) {
    store_be(flac.data + COUNT_AT, (uint64_t)(flac.data[COUNT_AT] >> 4) << 36 | samples, 5);
}

void spoil_md5(struct output flac) {
    flac.data[MD5_AT] ^= 1;
}

size_t type_bytes(flacuda_sample_type type) {
    static const size_t bytes[] = {
        [FLACUDA_SAMPLE_INT8] = 1,  [FLACUDA_SAMPLE_INT16] = 2,   [FLACUDA_SAMPLE_INT24] = 3,
        [FLACUDA_SAMPLE_INT32] = 4, [FLACUDA_SAMPLE_FLOAT32] = 4, [FLACUDA_SAMPLE_FLOAT64] = 8};
    return bytes[type];
}

static void put_value(flacuda_sample_type type, double value, uint32_t bits, uint8_t *to) {
    const int32_t integer = (int32_t)nearbyint(value);
    const double scaled = ldexp(value, 1 - (int)bits);
    const float rounded = (float)scaled;
    memcpy(to,
           type == FLACUDA_SAMPLE_FLOAT64   ? (const void *)&scaled
           : type == FLACUDA_SAMPLE_FLOAT32 ? (const void *)&rounded
                                            : &integer,
           type_bytes(type));
}

void expect_samples(const struct audio *audio, const flacuda_format *format, bool mono,
                    uint64_t start, size_t samples, size_t plane_stride, uint8_t *pcm) {
    const uint32_t channels = audio->format.channels, bits = audio->format.bits_per_sample;
    const flacuda_sample_type type = format->sample_type;
    for (size_t i = 0; i < samples; i++) {
        const int32_t *values = audio->values + (start + i) * channels;
        double sum = 0;
        for (uint32_t c = 0; c < channels; c++) {
            const size_t index = format->planar ? c * plane_stride + i : i * channels + c;
            sum += values[c];
            if (!mono)
                put_value(type, values[c], bits, pcm + index * type_bytes(type));
        }
        if (mono)
            put_value(type, sum / channels, bits, pcm + i * type_bytes(type));
    }
}
