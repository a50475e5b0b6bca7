// Callers' floats: how they are rounded, and which of them are refused.
#include <fenv.h>
#include <math.h>

#include "decode.h"
#include "pcm/arrays.h"
#include "pcm/sample.h"
#include "support.h"

static flacuda_context *context;

static flacuda_format float_format(uint32_t channels, uint32_t bits) {
    return (flacuda_format){.size = sizeof(flacuda_format),
                            .sample_rate = 8000,
                            .channels = channels,
                            .bits_per_sample = bits,
                            .sample_type = FLACUDA_SAMPLE_FLOAT32};
}

static flacuda_status stream(const flacuda_format *format, const float *floats, size_t samples,
                             struct output *output) {
    const flacuda_sink sink = output_sink(output);
    flacuda_encoder *encoder;
    flacuda_status status =
        flacuda_encoder_open(context, format, NULL, NULL, samples, &sink, &encoder);
    if (status != FLACUDA_OK)
        return status;
    status = flacuda_encoder_write(encoder, floats, samples);
    if (status == FLACUDA_OK)
        status = flacuda_encoder_finish(encoder);
    flacuda_encoder_close(encoder);
    return status;
}

static void test_rounding_ignores_the_callers_mode(void) {
    const float step = 1.0f / 128;
    const float floats[] = {0.5f * step, 1.5f * step, 2.5f * step, -0.5f * step, -1.5f * step,
                            0.6f * step, 1,           -1,          0.9999f,      -0.0f};
    const int32_t rounded[] = {0, 2, 2, 0, -2, 1, 127, -128, 127, 0};
    const flacuda_format format = float_format(1, 8);
    struct output output = {0};
    fesetround(FE_DOWNWARD);
    CHECK_OK(stream(&format, floats, COUNT_OF(floats), &output));
    fesetround(FE_TONEAREST);
    const struct decoded decoded = decode_flac(output.data, output.bytes);
    CHECK(decoded.samples == 10 && memcmp(decoded.values, rounded, sizeof rounded) == 0);
    free(decoded.values);
    free(output.data);
}

static void check_conversion(float value, uint32_t bits, bool clip) {
    flacuda_format format = float_format(1, bits);
    format.clip = clip;
    struct pcm_layout layout;
    struct failure failure;
    CHECK(pcm_layout_import(&layout, &format, &failure));
    // Enough copies to reach the vectorized loop, and the plain one after it.
    enum { COPIES = 19 };
    float copies[COPIES];
    for (size_t i = 0; i < COPIES; i++)
        copies[i] = value;
    uint8_t pcm[sizeof copies];
    const struct pcm_source source = pcm_source_at(&layout, copies, 0, 0);
    const bool fits = pcm_convert(&layout, &source, 0, COPIES, pcm, &failure);
    CHECK_THAT(fits == (clip ? !isnan(value) : fabsf(value) <= 1), "%a at %u bits", value, bits);

    const double half = ldexp(1, (int)bits - 1);
    const unsigned width = VALUE_BYTES(layout.format);
    for (size_t i = 0; fits && i < COPIES; i++)
        CHECK_THAT(load_value(pcm + i * width, width) ==
                       fmin(fmax(nearbyint(value * half), -half), half - 1),
                   "%a at %u bits", value, bits);
}

static void test_every_depth_against_libm(void) {
    for (uint32_t bits = FLAC_MIN_BITS; bits <= FLAC_MAX_BITS; bits++) {
        const float step = ldexpf(1, 1 - (int)bits);
        const float edges[] = {0, step / 2, 1.5f * step, 0.3f,     1 - step, 1 - step / 2,
                               1, 2,        3e38f,       INFINITY, NAN};
        for (size_t i = 0; i < 4 * COUNT_OF(edges); i++) {
            const float edge = i % 2 ? -edges[i / 4] : edges[i / 4];
            const bool clip = i & 2;
            check_conversion(nextafterf(edge, -INFINITY), bits, clip);
            check_conversion(edge, bits, clip);
            check_conversion(nextafterf(edge, INFINITY), bits, clip);
        }
    }
}

// Through the calls for a buffer and for a stream.
static void check_calls(const flacuda_format *format, const float *floats, size_t samples,
                        const char *refusal) {
    const flacuda_status expected = *refusal ? FLACUDA_ERROR_ARGUMENT : FLACUDA_OK;
    struct output streamed = {0};
    CHECK_FAILS(stream(format, floats, samples, &streamed), expected, refusal);
    free(streamed.data);
    static uint8_t output[1 << 16];
    size_t bytes;
    CHECK_FAILS(flacuda_encode_buffer(context, format, NULL, NULL, floats, samples, output,
                                      sizeof output, &bytes),
                expected, refusal);
}

static void test_refusals(void) {
    enum { SAMPLES = 3000 };
    static float floats[2 * SAMPLES];
    flacuda_format format = float_format(2, 16);
    floats[4001] = 1.0000001f;
    floats[5000] = -INFINITY;
    check_calls(&format, floats, SAMPLES, "sample 2000 of channel 1 is 1.0000001, beyond full");
    format.planar = 1;
    floats[4001] = 1;
    check_calls(&format, floats, SAMPLES, "sample 2000 of channel 1 is -inf, beyond full");
    check_calls(&format, floats, SAMPLES, "flacuda_format.clip");
    format.clip = 1;
    check_calls(&format, floats, SAMPLES, "");

    format.size = offsetof(flacuda_format, clip); // a program from before the field
    check_calls(&format, floats, SAMPLES, "beyond full");
    format.size = sizeof format;
    floats[2] = NAN;
    check_calls(&format, floats, SAMPLES, "sample 2 of channel 0 is NaN");
    format.reserved = 1;
    check_calls(&format, floats, SAMPLES, "flacuda_format sets a field");
    format = float_format(2, 0);
    check_calls(&format, floats, SAMPLES, "bits_per_sample");
}

int main(void) {
    context = make_context(FLACUDA_BACKEND_CPU, 2);
    test_rounding_ignores_the_callers_mode();
    test_every_depth_against_libm();
    test_refusals();
    flacuda_context_destroy(context);
    return 0;
}
