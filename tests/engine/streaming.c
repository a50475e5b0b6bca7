// The streaming encoder: its delay, its sinks, and the lengths that it is promised.
#include "decode.h"
#include "engine/tuning.h"
#include "support.h"

static flacuda_context *context;
static struct audio music;

static flacuda_encoder *open_encoder(const flacuda_settings *settings, uint64_t samples,
                                     flacuda_sink sink) {
    flacuda_encoder *encoder;
    CHECK_OK(
        flacuda_encoder_open(context, &music.format, settings, NULL, samples, &sink, &encoder));
    return encoder;
}

static size_t samples_in(struct output flac) {
    const struct decoded decoded = decode_flac(flac.data, flac.bytes);
    free(decoded.values);
    return decoded.samples;
}

static void test_delay_is_bounded(int level, uint32_t max_delay) {
    flacuda_settings settings = settings_at(level);
    settings.max_delay = max_delay;
    struct output output = {0};
    flacuda_encoder *encoder =
        open_encoder(&settings, FLACUDA_UNKNOWN_LENGTH, output_sink(&output));
    uint64_t dice = max_delay;
    struct audio written = {music.format, music.values, 0};
    for (int i = 0; i < 12; i++) {
        const size_t samples = i == 0 ? max_delay : dice_between(&dice, 1, max_delay);
        CHECK_OK(flacuda_encoder_write(encoder, music.values + 2 * written.samples, samples));
        written.samples += samples;
        CHECK(written.samples - samples_in(output) < max_delay);
    }
    CHECK_OK(flacuda_encoder_finish(encoder));
    flacuda_encoder_close(encoder);
    check_decodes_to(output, &written);
    free(output.data);
}

static void test_sink_that_cannot_rewrite(uint64_t announced) {
    struct output output = {0};
    flacuda_sink sink = output_sink(&output);
    sink.rewrite = NULL;
    flacuda_encoder *encoder = open_encoder(NULL, announced, sink);
    CHECK_OK(flacuda_encoder_write(encoder, music.values, music.samples));
    CHECK_OK(flacuda_encoder_finish(encoder));
    CHECK_FAILS(flacuda_encoder_write(encoder, music.values, 1), FLACUDA_ERROR_ARGUMENT,
                "finished");
    flacuda_encoder_close(encoder);
    check_decodes_to(output, &music);
    CHECK(!has_md5(output));
    CHECK(stated_samples(output) == (announced == FLACUDA_UNKNOWN_LENGTH ? 0 : announced));
    free(output.data);
}

static void test_broken_promise_of_length(void) {
    struct output output = {0};
    flacuda_encoder *encoder = open_encoder(NULL, 100, output_sink(&output));
    CHECK_FAILS(flacuda_encoder_write(encoder, music.values, 101), FLACUDA_ERROR_ARGUMENT, "more");
    CHECK_FAILS(flacuda_encoder_finish(encoder), FLACUDA_ERROR_ARGUMENT, "more");
    flacuda_encoder_close(encoder);

    encoder = open_encoder(NULL, 100, output_sink(&output));
    CHECK_OK(flacuda_encoder_write(encoder, music.values, 99));
    CHECK_FAILS(flacuda_encoder_finish(encoder), FLACUDA_ERROR_ARGUMENT, "only 99 of the 100");
    flacuda_encoder_close(encoder);
    free(output.data);
}

// Two encoders take turns on one context, and pass the size of their buffers at different points.
static void test_streams_longer_than_the_buffer(void) {
    const struct audio_format format = {96000, 8, 32};
    const struct audio audio =
        make_audio(SIGNAL_CLICKS, format, STREAM_BUFFER_BYTES / SAMPLE_BYTES(format) + 50000, 1);
    const flacuda_settings settings = settings_at(0);
    const struct output expected = encode(context, &audio, &settings, NULL);
    const size_t piece_samples[] = {30011, audio.samples - 9};
    struct output outputs[2] = {0};
    flacuda_encoder *encoders[2];
    size_t done[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        const flacuda_sink sink = output_sink(&outputs[i]);
        CHECK_OK(flacuda_encoder_open(context, &audio.format, &settings, NULL,
                                      FLACUDA_UNKNOWN_LENGTH, &sink, &encoders[i]));
    }
    for (size_t i = 0; done[0] < audio.samples; i = 1 - i) {
        const size_t samples = LESSER(piece_samples[i], audio.samples - done[i]);
        CHECK_OK(flacuda_encoder_write(encoders[i], audio.values + 8 * done[i], samples));
        done[i] += samples;
    }
    for (size_t i = 0; i < 2; i++) {
        CHECK_OK(flacuda_encoder_finish(encoders[i]));
        flacuda_encoder_close(encoders[i]);
        CHECK(same_bytes(outputs[i], expected));
        free(outputs[i].data);
    }
    free(expected.data);
    free(audio.values);
}

int main(void) {
    context = make_context(FLACUDA_BACKEND_CPU, 3);
    music = make_audio(SIGNAL_MUSIC, CD, 120000, 1);
    const uint32_t delays[] = {16, 100, 513, 1000, 4096, 10000};
    for (size_t i = 0; i < COUNT_OF(delays); i++) {
        test_delay_is_bounded(5, delays[i]);
        test_delay_is_bounded(11, delays[i]);
        test_delay_is_bounded(12, delays[i]);
    }
    test_sink_that_cannot_rewrite(music.samples);
    test_sink_that_cannot_rewrite(FLACUDA_UNKNOWN_LENGTH);
    test_broken_promise_of_length();
    test_streams_longer_than_the_buffer();
    free(music.values);
    flacuda_context_destroy(context);
    return 0;
}
