// Any settings, format and samples, through the public API. They are refused as arguments, or else
// verify, fit the stated bound, and decode to the input.
#include <string.h>

#include "decode.h"
#include "decode/libflac.h"
#include "flacuda.h"
#include "fuzz.h"

enum { MAX_VALUES = 12000 };

// By the level half of the time; otherwise from `least` to just past `most`.
static int32_t draw_setting(struct draws *draws, size_t bytes, int32_t least, int32_t most) {
    const uint32_t number = draw(draws, bytes);
    return number % 2 ? least + (int32_t)(number / 2) % (most - least + 2) : FLACUDA_BY_LEVEL;
}

static flacuda_settings draw_settings(struct draws *draws) {
    flacuda_settings settings;
    flacuda_settings_init(&settings, sizeof settings);
    const uint32_t choices = draw(draws, 1);
    settings.verify = 1;
    settings.lax = choices & 1;
    settings.stereo = choices >> 1 & 3;
    settings.lpc = choices >> 3 & 3;
    settings.level = (int32_t)draw(draws, 1) % (FLACUDA_MAX_LEVEL + 2);
    settings.block_size = draw_setting(draws, 3, FLAC_MIN_BLOCK, FLAC_MAX_BLOCK);
    settings.max_lpc_order = draw_setting(draws, 1, 0, FLAC_MAX_LPC_ORDER);
    settings.precision = draw_setting(draws, 1, 0, FLAC_MAX_PRECISION);
    settings.min_partition_order = draw_setting(draws, 1, 0, FLAC_MAX_PARTITION_ORDER);
    settings.max_partition_order = draw_setting(draws, 1, 0, FLAC_MAX_PARTITION_ORDER);
    return settings;
}

// The rest of the input is repeated as a pattern, and summed up to three times, which makes audio
// that predicts well. Zero bits at the top make it quiet, and at the bottom wasted.
static void draw_values(struct draws *draws, const flacuda_format *format, int32_t *values,
                        size_t count) {
    const uint32_t shape = draw(draws, 2), sums = shape & 3, width = (shape >> 2 & 3) + 1;
    const uint32_t shift = shape >> 4 & 31, unused = 32 - format->bits_per_sample;
    uint32_t totals[FLAC_MAX_CHANNELS][3] = {0};
    struct draws pattern = *draws;
    for (size_t i = 0; i < count; i++) {
        if (!pattern.size)
            pattern = *draws;
        uint32_t value = draw(&pattern, width) - (shape >> 9 & 1) * (1U << (8 * width - 1));
        for (uint32_t sum = 0; sum < sums; sum++)
            value = totals[i % format->channels][sum] += value;
        values[i] = (int32_t)(value << shift << unused) >> unused;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static flacuda_context *context;
    static int32_t values[MAX_VALUES];
    const flacuda_context_options options = {
        .size = sizeof options, .backend = FLACUDA_BACKEND_CPU, .threads = 1};
    CHECK(context || flacuda_context_create(&options, &context) == FLACUDA_OK);

    struct draws draws = {data, size};
    const flacuda_settings settings = draw_settings(&draws);
    flacuda_format format = {.size = sizeof format, .sample_type = FLACUDA_SAMPLE_INT32};
    format.sample_rate = draw(&draws, 3) % (FLAC_MAX_SAMPLE_RATE + 2);
    format.channels = 1 + draw(&draws, 1) % FLAC_MAX_CHANNELS;
    format.bits_per_sample = LIBFLAC_MAX_BITS - draw(&draws, 1) % LIBFLAC_MAX_BITS;
    const size_t samples = draw(&draws, 2) % (MAX_VALUES / format.channels);
    draw_values(&draws, &format, values, samples * format.channels);

    size_t bound, bytes = 0;
    const flacuda_status foretold = flacuda_encode_bound(&format, &settings, NULL, samples, &bound);
    uint8_t *flac = malloc(bound + 1);
    const flacuda_status status = flacuda_encode_buffer(context, &format, &settings, NULL, values,
                                                        samples, flac, bound, &bytes);
    CHECK_THAT(status == foretold, "%s", flacuda_error_message());
    if (status == FLACUDA_OK) {
        const struct decoded decoded = decode_flac(flac, bytes);
        CHECK(decoded.samples == samples && decoded.format.bits == format.bits_per_sample);
        CHECK(!samples ||
              memcmp(decoded.values, values, samples * format.channels * sizeof *values) == 0);
        free(decoded.values);
    } else {
        CHECK(status == FLACUDA_ERROR_ARGUMENT || status == FLACUDA_ERROR_UNSUPPORTED);
    }
    free(flac);
    return 0;
}
