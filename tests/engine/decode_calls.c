// Reading a header, measuring, and decoding one buffer; and what the calls refuse.
#include <fenv.h>
#include <unistd.h>

#include "decoded.h"
#include "engine/context.h"

static flacuda_context *context;

static void save(char *path, struct output flac) {
    const int file = mkstemp(path);
    CHECK(file >= 0 && write(file, flac.data, flac.bytes) == (ssize_t)flac.bytes && !close(file));
}

static void test_what_the_header_says_encodes_to_the_same_bytes(void) {
    const char *const tags[] = {"TITLE=Caf\xC3\xA9", "GENRE=a", "GENRE=b"};
    const flacuda_picture pictures[] = {
        {sizeof(flacuda_picture), "a\0b", 3, "image/x", "Front", 3, 1, 2, 24, 5, 0},
        {sizeof(flacuda_picture), "url", 3, "-->", NULL, 4, 0, 0, 0, 0, 0}};
    const flacuda_metadata given = {sizeof given, tags, 3, pictures, 2, NULL, 0, 0};
    struct audio audio = make_audio(SIGNAL_MUSIC, (struct audio_format){32000, 3, 20}, 7000, 1);
    audio.format.channel_mask = 0xB;
    const struct output flac = encode(context, &audio, NULL, &given);
    const size_t header_bytes = (size_t)(find_block(flac, 0).frames - flac.data);

    flacuda_info info = {.size = sizeof info}, of_file = info;
    flacuda_metadata *found;
    CHECK_OK(flacuda_get_info(flac.data, header_bytes, &info, &found));
    CHECK(info.samples == 7000 && memcmp(info.md5, find_block(flac, 0).body + 18, 16) == 0);
    CHECK(found->tag_count == 3 && found->picture_count == 2);
    audio.format = (flacuda_format){.size = sizeof audio.format,
                                    .sample_rate = info.sample_rate,
                                    .channels = info.channels,
                                    .bits_per_sample = info.bits_per_sample,
                                    .sample_type = FLACUDA_SAMPLE_INT32,
                                    .channel_mask = info.channel_mask};
    const struct output again = encode(context, &audio, NULL, found);
    CHECK(same_bytes(flac, again));
    flacuda_free(found);

    char path[] = "decode-calls-XXXXXX";
    save(path, flac);
    CHECK_OK(flacuda_get_file_info(path, &of_file, NULL));
    CHECK(memcmp(&info, &of_file, sizeof info) == 0 && unlink(path) == 0);
    CHECK_FAILS(flacuda_get_file_info(path, &info, &found), FLACUDA_ERROR_IO, "cannot open");
    CHECK(!found);
    CHECK_FAILS(flacuda_get_file_info("/dev/null", &info, NULL), FLACUDA_ERROR_INPUT, "regular");
    for (size_t bytes = 0; bytes < header_bytes; bytes++)
        CHECK_STATUS(flacuda_get_info(flac.data, bytes, &info, &found), FLACUDA_ERROR_INPUT);
    claim_samples(flac, 0);
    CHECK_OK(flacuda_get_info(flac.data, flac.bytes, &info, NULL));
    CHECK(info.samples == FLACUDA_UNKNOWN_LENGTH);
    free(again.data);
    free(flac.data);
    free(audio.values);
}

// A float holds 24 bits.
static void test_decoding_undoes_encoding(uint32_t bits) {
    enum { SAMPLES = 5000 };
    static uint8_t pcm[SAMPLES * 2 * sizeof(double) + 1];
    const struct recording recording =
        record(SIGNAL_COLLAGE, (struct audio_format){44100, 2, bits}, SAMPLES, 5);
    const struct output flac = recording.flac;
    flacuda_settings settings = settings_at(5);
    settings.lax = 1;
    struct output again = output_for(&recording.audio, &settings, NULL);
    for (int kind = 0; kind < 2 * (FLACUDA_SAMPLE_FLOAT64 + 1); kind++) {
        const flacuda_format format = {sizeof format, 44100, 2, bits, kind / 2, .planar = kind % 2};
        if (8 * type_bytes(format.sample_type) < bits ||
            (format.sample_type == FLACUDA_SAMPLE_FLOAT32 && bits > 24))
            continue;
        uint64_t samples;
        CHECK_OK(flacuda_decode_buffer(context, &format, NULL, flac.data, flac.bytes, pcm + 1,
                                       SAMPLES, &samples));
        CHECK_OK(flacuda_encode_buffer(context, &format, &settings, NULL, pcm + 1, samples,
                                       again.data, again.capacity, &again.bytes));
        CHECK_THAT(same_bytes(flac, again), "%u bits, kind %d", bits, kind);
    }
    free(again.data);
    recording_free(recording);
}

static void test_a_small_call_starts_no_thread_and_ignores_the_rounding_mode(void) {
    enum { SAMPLES = 160000 };
    static int16_t pcm[SAMPLES], expected[SAMPLES];
    const struct recording recording = record(SIGNAL_MUSIC, CD, SAMPLES, 0);
    const flacuda_format format = {.size = sizeof format, .sample_type = FLACUDA_SAMPLE_INT16};
    const flacuda_decode_settings mono = {.size = sizeof mono, .mono = 1};
    const struct output flac = recording.flac;
    flacuda_context *fresh = make_context(FLACUDA_BACKEND_AUTO, 4);
    uint64_t samples;
    expect_samples(&recording.audio, &format, true, 0, SAMPLES, 0, (uint8_t *)expected);
    fesetround(FE_UPWARD);
    CHECK_OK(flacuda_decode_buffer(fresh, &format, &mono, flac.data, flac.bytes, pcm, SAMPLES,
                                   &samples));
    CHECK(fegetround() == FE_UPWARD && fesetround(FE_TONEAREST) == 0);
    CHECK(samples == SAMPLES && memcmp(pcm, expected, sizeof pcm) == 0);
    CHECK(fresh->workers_started == 0 && fresh->accelerator.state == ACCELERATOR_OFF);
    CHECK(fresh->cpu_pcm_bytes == SAMPLES * SAMPLE_BYTES(CD));
    flacuda_cancel(fresh);
    CHECK_STATUS(
        flacuda_decode_buffer(fresh, &format, &mono, flac.data, flac.bytes, pcm, SAMPLES, &samples),
        FLACUDA_ERROR_CANCELLED);
    flacuda_context_destroy(fresh);
    recording_free(recording);
}

static void test_measuring(size_t count) {
    struct recording sound = record(SIGNAL_MUSIC, CD, 9000, 5),
                     cut = record(SIGNAL_DC, CD, 9000, 5);
    char path[] = "decode-calls-XXXXXX";
    save(path, sound.flac);
    claim_samples(cut.flac, UINT64_C(1) << 35);
    spoil_md5(cut.flac);
    flacuda_coded_clip *clips = calloc(count, sizeof *clips);
    CHECK(clips);
    for (size_t i = 0; i < count; i++)
        clips[i] = (flacuda_coded_clip){sizeof *clips, sound.flac.data, sound.flac.bytes,
                                        .start = 100 * i, .samples = i % 2 * 5000};
    clips[1].flac = NULL;
    clips[1].path = path;
    clips[2].flac = cut.flac.data;
    clips[2].flac_bytes = cut.flac.bytes;
    CHECK_FAILS(flacuda_measure_batch(context, NULL, clips, count), FLACUDA_ERROR_INPUT,
                "clip 2: the file is cut short, or its header is wrong");
    for (size_t i = 0; i < count; i++) {
        const uint64_t rest = 9000 - LESSER(100 * i, 9000);
        CHECK(clips[i].sample_rate == 44100 && clips[i].channels == 2 &&
              clips[i].bits_per_sample == 16);
        CHECK(clips[i].output_samples == (i == 2 ? 0 : i % 2 ? LESSER(rest, 5000) : rest));
    }
    const flacuda_decode_settings trusting = {.size = sizeof trusting, .trust_frames = 1};
    CHECK_OK(flacuda_measure_batch(context, &trusting, clips, count));
    CHECK(clips[2].output_samples == 8800 && unlink(path) == 0);
    free(clips);
    recording_free(sound);
    recording_free(cut);
}

static void test_refusals(void) {
    int16_t pcm[4] = {1, 2, 3, 4};
    flacuda_format format = {.size = sizeof format, .planar = 1};
    flacuda_coded_clip clip = {sizeof clip, "fLaC", 4, .pcm = pcm, .capacity = 2};
#define CHECK_REFUSED(words)                                                                       \
    CHECK_FAILS(flacuda_decode_batch(context, &format, NULL, &clip, 1), FLACUDA_ERROR_ARGUMENT,    \
                words);                                                                            \
    CHECK(clip.status == FLACUDA_ERROR_ARGUMENT && pcm[0] == 1)
    CHECK_REFUSED("channels");
    format.channels = 9;
    CHECK_REFUSED("8 channels");
    format.channels = 2;
    clip.plane_stride = 1;
    CHECK_REFUSED("plane_stride");
    clip.plane_stride = UINT64_MAX;
    CHECK_REFUSED("any memory");
    clip.plane_stride = 0;
    clip.path = "a.flac";
    CHECK_REFUSED("both");
    clip.pcm = NULL;
    CHECK_REFUSED("PCM is NULL");
    CHECK_FAILS(flacuda_decode_batch(NULL, &format, NULL, &clip, 1), FLACUDA_ERROR_ARGUMENT,
                "context");
    clip.size = 8;
    CHECK_REFUSED("flacuda_coded_clip.size");
    CHECK_OK(flacuda_decode_batch(context, &format, NULL, NULL, 0));
}

int main(void) {
    context = make_context(FLACUDA_BACKEND_CPU, 2);
    test_what_the_header_says_encodes_to_the_same_bytes();
    for (uint32_t bits = 4; bits <= 32; bits += 4)
        test_decoding_undoes_encoding(bits);
    test_a_small_call_starts_no_thread_and_ignores_the_rounding_mode();
    test_measuring(4);
    test_measuring(100);
    test_refusals();
    flacuda_context_destroy(context);
    return 0;
}
