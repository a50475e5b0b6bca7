// The same audio gives the same bytes however the caller holds it.
#include <math.h>

#include "base/bytes.h"
#include "decode.h"
#include "decode/libflac.h"
#include "support.h"

enum { SAMPLES = 5003, PLANE_STRIDE = SAMPLES + 7 };

static const struct type {
    flacuda_sample_type type;
    unsigned bytes, exact_bits;
} types[] = {
    {FLACUDA_SAMPLE_INT8, 1, 8},   {FLACUDA_SAMPLE_INT16, 2, 16},   {FLACUDA_SAMPLE_INT24, 3, 24},
    {FLACUDA_SAMPLE_INT32, 4, 32}, {FLACUDA_SAMPLE_FLOAT32, 4, 24},
};

static flacuda_context *context;

static uint8_t *lay_out(const struct audio *audio, struct type type, bool planar) {
    const size_t channels = audio->format.channels;
    uint8_t *pcm = calloc(PLANE_STRIDE * channels, type.bytes);
    CHECK(pcm);
    for (size_t i = 0; i < SAMPLES * channels; i++) {
        uint8_t *place =
            pcm + (planar ? i % channels * PLANE_STRIDE + i / channels : i) * type.bytes;
        const float scaled =
            ldexpf((float)audio->values[i], 1 - (int)audio->format.bits_per_sample);
        if (type.type == FLACUDA_SAMPLE_FLOAT32)
            memcpy(place, &scaled, sizeof scaled);
        else
            store_le(place, (uint64_t)audio->values[i], type.bytes);
    }
    return pcm;
}

static void check_planes(const flacuda_format *format, const uint8_t *pcm, unsigned value_bytes,
                         struct output expected) {
    const void *planes[FLAC_MAX_CHANNELS];
    for (size_t channel = 0; channel < format->channels; channel++)
        planes[channel] = pcm + channel * PLANE_STRIDE * value_bytes;
    struct output output = {0};
    const flacuda_sink sink = output_sink(&output);
    flacuda_encoder *encoder;
    CHECK_OK(flacuda_encoder_open(context, format, NULL, NULL, SAMPLES, &sink, &encoder));
    CHECK_OK(flacuda_encoder_write_planes(encoder, planes, SAMPLES));
    CHECK_OK(flacuda_encoder_finish(encoder));
    flacuda_encoder_close(encoder);
    CHECK(same_bytes(output, expected));
    free(output.data);
}

static void check_layout(const struct audio *audio, struct type type, bool planar,
                         struct output expected) {
    flacuda_format format = audio->format;
    format.sample_type = type.type;
    format.planar = planar;
    uint8_t *pcm = lay_out(audio, type, planar);
    struct output output = output_for(audio, NULL, NULL);
    flacuda_clip clip = {.size = sizeof clip,
                         .pcm = pcm,
                         .samples = SAMPLES,
                         .plane_stride = PLANE_STRIDE,
                         .output = output.data,
                         .output_capacity = output.capacity};
    CHECK_OK(flacuda_encode_batch(context, &format, NULL, &clip, 1));
    output.bytes = clip.output_bytes;
    CHECK_THAT(same_bytes(output, expected), "type %d, planar %d, %u bits, %u channels", type.type,
               planar, format.bits_per_sample, format.channels);
    if (planar)
        check_planes(&format, pcm, type.bytes, expected);
    free(output.data);
    free(pcm);
}

static void test_every_layout(uint32_t channels, uint32_t bits) {
    const struct audio audio =
        make_audio(SIGNAL_CLIPPED, (struct audio_format){48000, channels, bits}, SAMPLES, bits);
    const struct output expected = encode(context, &audio, NULL, NULL);
    if (bits <= LIBFLAC_MAX_BITS)
        check_decodes_to(expected, &audio);
    for (size_t i = 0; i < 2 * COUNT_OF(types); i++)
        if (bits <= types[i / 2].exact_bits)
            check_layout(&audio, types[i / 2], i % 2, expected);
    free(expected.data);
    free(audio.values);
}

static void test_values_outside_the_depth(void) {
    const struct audio audio =
        make_audio(SIGNAL_EXTREMES, (struct audio_format){8000, 2, 12}, 999, 1);
    struct output output = output_for(&audio, NULL, NULL);
    audio.values[2 * 998 + 1] = -2049;
    CHECK_FAILS(encode_into(context, &audio, NULL, NULL, &output), FLACUDA_ERROR_ARGUMENT,
                "sample 998 of channel 1 is -2049");
    audio.values[1400] = 2048;
    CHECK_FAILS(encode_into(context, &audio, NULL, NULL, &output), FLACUDA_ERROR_ARGUMENT,
                "sample 700 of channel 0 is 2048");
    free(output.data);
    free(audio.values);
}

int main(void) {
    context = make_context(FLACUDA_BACKEND_CPU, 2);
    const uint32_t depths[] = {4, 8, 12, 16, 20, 24, 25, 32}, channels[] = {1, 2, 3, 8};
    for (size_t i = 0; i < COUNT_OF(depths); i++)
        for (size_t j = 0; j < COUNT_OF(channels); j++)
            test_every_layout(channels[j], depths[i]);
    test_values_outside_the_depth();
    flacuda_context_destroy(context);
    return 0;
}
