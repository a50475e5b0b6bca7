// Random audio, formats and settings give the same bytes through every call, with any thread count
// and write sizes, and those bytes are valid FLAC and decode to the input. The reference is one CPU
// thread.
//
//   test_engine_property [CASES [cpu|cuda|auto [FIRST_SEED]]]
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "conformance.h"
#include "decode/libflac.h"

#ifndef DEFAULT_BACKEND
#define DEFAULT_BACKEND "cpu"
#define DEFAULT_CASES 250
#endif

enum { MAX_VALUES = 1 << 19, MAX_CLIPS = 20 };

static const uint32_t thread_counts[] = {1, 2, 3, 8};
static flacuda_context *reference, *contexts[COUNT_OF(thread_counts)];
static char seed_line[64];

static void name_the_seed(int number) {
    (void)number;
    if (write(STDERR_FILENO, seed_line, strlen(seed_line)) < 0)
        _exit(1);
}

static bool one_in(uint64_t *dice, uint32_t n) {
    return dice_between(dice, 1, n) == 1;
}

// Small numbers are about as likely as large ones.
static uint32_t any_magnitude(uint64_t *dice, uint32_t least, uint32_t most) {
    const uint32_t halvings = dice_between(dice, 0, 31 - __builtin_clz(most - least));
    return dice_between(dice, least, least + ((most - least) >> halvings));
}

static struct audio_format random_format(uint64_t *dice) {
    static const uint32_t rates[] = {8000, 16000, 44100, 48000, 96000, 192000};
    struct audio_format format;
    format.sample_rate = one_in(dice, 4) ? any_magnitude(dice, 1, FLAC_MAX_SAMPLE_RATE)
                                         : rates[dice_between(dice, 0, COUNT_OF(rates) - 1)];
    format.channels = dice_between(dice, 1, one_in(dice, 3) ? FLAC_MAX_CHANNELS : 2);
    format.bits = one_in(dice, 2) ? dice_between(dice, FLAC_MIN_BITS, FLAC_MAX_BITS)
                                  : 8 * dice_between(dice, 2, 4);
    format.bits = LESSER(format.bits, LIBFLAC_MAX_BITS);
    return format;
}

static flacuda_settings random_settings(uint64_t *dice) {
    flacuda_settings settings = settings_at((int)dice_between(dice, 0, FLACUDA_MAX_LEVEL));
    settings.lax = one_in(dice, 3);
    settings.verify = one_in(dice, 3);
    settings.md5 = !one_in(dice, 5);
    if (one_in(dice, 3))
        settings.block_size = (int32_t)any_magnitude(
            dice, FLAC_MIN_BLOCK, settings.lax ? FLAC_MAX_BLOCK : SUBSET_LOW_RATE_MAX_BLOCK);
    if (one_in(dice, 3))
        settings.max_lpc_order = (int32_t)dice_between(
            dice, 0, settings.lax ? FLAC_MAX_LPC_ORDER : SUBSET_LOW_RATE_MAX_ORDER);
    if (one_in(dice, 4))
        settings.precision = (int32_t)dice_between(dice, 5, FLAC_MAX_PRECISION);
    if (one_in(dice, 4)) {
        const uint32_t most = dice_between(
            dice, 0, settings.lax ? FLAC_MAX_PARTITION_ORDER : SUBSET_MAX_PARTITION_ORDER);
        settings.max_partition_order = (int32_t)most;
        settings.min_partition_order = (int32_t)dice_between(dice, 0, most);
    }
    if (one_in(dice, 3))
        settings.stereo = dice_between(dice, FLACUDA_STEREO_INDEPENDENT, FLACUDA_STEREO_EXHAUSTIVE);
    if (one_in(dice, 3))
        settings.lpc = dice_between(dice, FLACUDA_LPC_COVARIANCE, FLACUDA_LPC_BOTH);
    if (one_in(dice, 6))
        settings.max_delay = any_magnitude(dice, FLAC_MIN_BLOCK, 1 << 18);
    return settings;
}

static struct audio random_audio(uint64_t *dice, struct audio_format format, uint32_t max_values) {
    const enum signal_kind kind = dice_between(dice, 0, SIGNAL_KIND_COUNT - 1);
    const uint32_t most = max_values / format.channels;
    const size_t samples =
        one_in(dice, 4) ? dice_between(dice, 0, most) : any_magnitude(dice, 0, most);
    return make_audio(kind, format, samples, dice_bits(dice));
}

static void check_against_reference(struct output output, const struct audio *audio,
                                    const flacuda_settings *settings) {
    const struct output expected = encode(reference, audio, settings, NULL);
    check_decodes_to(expected, audio);
    check_conforms(expected, settings->lax);
    CHECK(has_md5(expected) == (settings->md5 != 0));
    CHECK(same_bytes(output, expected));
    free(expected.data);
    free(output.data);
    free(audio->values);
}

static void try_stream(flacuda_context *context, uint64_t *dice, struct audio_format format,
                       const flacuda_settings *settings) {
    const struct audio audio = random_audio(dice, format, MAX_VALUES);
    const uint64_t announced = one_in(dice, 2) ? audio.samples : FLACUDA_UNKNOWN_LENGTH;
    struct output output = {0};
    const flacuda_sink sink = output_sink(&output);
    flacuda_encoder *encoder;
    CHECK_OK(
        flacuda_encoder_open(context, &audio.format, settings, NULL, announced, &sink, &encoder));
    for (size_t done = 0; done < audio.samples;) {
        const size_t wanted = any_magnitude(dice, 0, MAX_VALUES);
        const size_t samples = LESSER(wanted, audio.samples - done);
        CHECK_OK(flacuda_encoder_write(encoder, audio.values + done * format.channels, samples));
        done += samples;
    }
    CHECK_OK(flacuda_encoder_finish(encoder));
    flacuda_encoder_close(encoder);
    check_against_reference(output, &audio, settings);
}

static void try_batch(flacuda_context *context, uint64_t *dice, struct audio_format format,
                      const flacuda_settings *settings) {
    const uint32_t count = any_magnitude(dice, 1, MAX_CLIPS);
    struct audio audio[MAX_CLIPS] = {0};
    flacuda_clip clips[MAX_CLIPS];
    for (uint32_t i = 0; i < count; i++) {
        audio[i] = random_audio(dice, format, MAX_VALUES / count);
        const struct output output = output_for(&audio[i], settings, NULL);
        clips[i] = (flacuda_clip){.size = sizeof clips[i],
                                  .pcm = audio[i].values,
                                  .samples = audio[i].samples,
                                  .output = output.data,
                                  .output_capacity = output.capacity};
    }
    CHECK_OK(flacuda_encode_batch(context, &audio[0].format, settings, clips, count));
    for (uint32_t i = 0; i < count; i++)
        check_against_reference(
            (struct output){.data = clips[i].output, .bytes = clips[i].output_bytes}, &audio[i],
            settings);
}

static void try_case(uint64_t seed) {
    snprintf(seed_line, sizeof seed_line, "in the case with seed %" PRIu64 "\n", seed);
    uint64_t dice = seed;
    const struct audio_format format = random_format(&dice);
    const flacuda_settings settings = random_settings(&dice);
    flacuda_context *context = contexts[dice_between(&dice, 0, COUNT_OF(contexts) - 1)];
    (one_in(&dice, 2) ? try_stream : try_batch)(context, &dice, format, &settings);
}

static flacuda_backend backend_named(const char *name) {
    static const char *const names[] = {[FLACUDA_BACKEND_AUTO] = "auto",
                                        [FLACUDA_BACKEND_CPU] = "cpu",
                                        [FLACUDA_BACKEND_CUDA] = "cuda"};
    flacuda_backend backend = FLACUDA_BACKEND_AUTO;
    while (strcmp(name, names[backend]) != 0)
        CHECK_THAT(++backend < COUNT_OF(names), "%s is not a back end", name);
    return backend;
}

int main(int argc, char **argv) {
    const uint64_t cases = argc > 1 ? strtoull(argv[1], NULL, 10) : DEFAULT_CASES;
    const flacuda_backend backend = backend_named(argc > 2 ? argv[2] : DEFAULT_BACKEND);
    const uint64_t first_seed = argc > 3 ? strtoull(argv[3], NULL, 10) : 1;
    CHECK(cases > 0);
    int devices;
    if (backend == FLACUDA_BACKEND_CUDA && (flacuda_device_count(&devices) || devices == 0)) {
        printf("skipped: %s\n", flacuda_error_message());
        return EXIT_SKIPPED;
    }
    signal(SIGABRT, name_the_seed);
    reference = make_context(FLACUDA_BACKEND_CPU, 1);
    for (size_t i = 0; i < COUNT_OF(contexts); i++)
        contexts[i] = make_context(backend, thread_counts[i]);

    for (uint64_t i = 0; i < cases; i++)
        try_case(first_seed + i);

    uint64_t cpu_bytes = 0, gpu_bytes = 0;
    for (size_t i = 0; i < COUNT_OF(contexts); i++) {
        flacuda_stats stats = {.size = sizeof stats};
        CHECK_OK(flacuda_get_stats(contexts[i], &stats));
        cpu_bytes += stats.cpu_pcm_bytes;
        gpu_bytes += stats.gpu_pcm_bytes;
        flacuda_context_destroy(contexts[i]);
    }
    flacuda_context_destroy(reference);
    CHECK(backend != FLACUDA_BACKEND_CUDA || cpu_bytes == 0);
    printf("%" PRIu64 " cases agree: %" PRIu64 " bytes of PCM on the CPU, %" PRIu64 " on the GPU\n",
           cases, cpu_bytes, gpu_bytes);
    return 0;
}
