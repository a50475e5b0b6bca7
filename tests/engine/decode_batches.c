// A batch gives each clip's samples, then zeros, and touches nothing else: in every sample type and
// layout, beside clips that fail, and in host memory or (with TO_DEVICE) the GPU's.
#include "decoded.h"
#include "engine/tuning.h"
#include "gpu/caller.h"

enum { ARENA_BYTES = 12 * MIB, MAX_CLIPS = 160, UNTOUCHED = 0x5A, GAP = 3 };

static flacuda_context *context;
static uint8_t arena[ARENA_BYTES] __attribute__((aligned(8))), expected[ARENA_BYTES];
static uint64_t dice = 1;

struct set {
    flacuda_format format;
    flacuda_decode_settings settings;
    flacuda_coded_clip clips[MAX_CLIPS];
    uint64_t lengths[MAX_CLIPS];
    flacuda_status statuses[MAX_CLIPS];
    const char *causes[MAX_CLIPS];
    char messages[MAX_CLIPS][200];
    size_t count, used_bytes;
};
static struct set set;

#ifdef TO_DEVICE
static struct caller caller;
#define MEMORY caller.memory

// The upload is only queued, so a call that did not wait for it would be overwritten.
static flacuda_status decode_set(void) {
    caller_upload(&caller, arena, set.used_bytes);
    const flacuda_status status = flacuda_decode_device_batch(context, &set.format, &set.settings,
                                                              set.clips, set.count, caller.stream);
    caller_download(&caller, arena, set.used_bytes);
    return status;
}
#else
#define MEMORY arena

static flacuda_status decode_set(void) {
    return flacuda_decode_batch(context, &set.format, &set.settings, set.clips, set.count);
}
#endif

static void begin_set(flacuda_sample_type type, uint32_t channels, bool planar, bool mono) {
    set = (struct set){.format = {.size = sizeof set.format,
                                  .channels = channels,
                                  .sample_type = type,
                                  .planar = planar},
                       .settings = {.size = sizeof set.settings, .mono = mono}};
}

// Adds a clip that is to give zeros. Every other one has a gap after each plane, or after itself.
static flacuda_coded_clip *add_room(struct output flac, size_t capacity) {
    const size_t index = set.count++, width = type_bytes(set.format.sample_type);
    const size_t channels = set.settings.mono ? 1 : set.format.channels, start = set.used_bytes;
    const size_t stride = capacity + index % 2 * GAP, planes = set.format.planar ? channels : 1;
    set.used_bytes += stride * channels * width;
    CHECK(set.count <= MAX_CLIPS && set.used_bytes <= ARENA_BYTES);
    memset(expected + start, UNTOUCHED, set.used_bytes - start);
    for (size_t plane = 0; plane < planes; plane++)
        memset(expected + start + plane * stride * width, 0, capacity * channels / planes * width);
    set.clips[index] = (flacuda_coded_clip){.size = sizeof(flacuda_coded_clip),
                                            .flac = flac.data,
                                            .flac_bytes = flac.bytes,
                                            .pcm = MEMORY + start,
                                            .capacity = capacity,
                                            .plane_stride = index % 2 ? stride : 0,
                                            .message = set.messages[index],
                                            .message_capacity = sizeof set.messages[index]};
    return &set.clips[index];
}

static void add_range(const struct recording *recording, uint64_t start, uint64_t samples) {
    const size_t rest = recording->audio.samples - LESSER(start, recording->audio.samples);
    const size_t length = set.lengths[set.count] = samples ? LESSER(samples, rest) : rest;
    uint8_t *pcm = expected + set.used_bytes;
    flacuda_coded_clip *clip = add_room(recording->flac, length + dice_between(&dice, 0, 2) * 50);
    clip->start = start;
    clip->samples = samples;
    expect_samples(&recording->audio, &set.format, set.settings.mono, start, length,
                   clip->plane_stride ? clip->plane_stride : clip->capacity, pcm);
}

static flacuda_coded_clip *add_failure(struct output flac, size_t capacity, flacuda_status status,
                                       const char *cause) {
    set.statuses[set.count] = status;
    set.causes[set.count] = cause;
    return add_room(flac, capacity);
}

static void check_set(void) {
    memset(arena, UNTOUCHED, set.used_bytes);
    const flacuda_status status = decode_set();
    flacuda_status first = FLACUDA_OK;
    for (size_t i = set.count; i-- > 0;) {
        const flacuda_coded_clip *clip = &set.clips[i];
        CHECK_THAT(clip->status == set.statuses[i] && clip->output_samples == set.lengths[i] &&
                       (!clip->status || strstr(clip->message, set.causes[i])),
                   "clip %zu gave %d (%s) and %zu samples", i, clip->status, clip->message,
                   (size_t)clip->output_samples);
        first = clip->status ? clip->status : first;
    }
    CHECK(status == first);
    CHECK_THAT(memcmp(arena, expected, set.used_bytes) == 0, "type %d, planar %u, mono %u",
               set.format.sample_type, set.format.planar, set.settings.mono);
}

static void add_ranges(const struct recording *recording, size_t count) {
    const uint32_t length = (uint32_t)recording->audio.samples;
    add_range(recording, 0, 0);
    for (size_t i = 1; i < count; i++)
        add_range(recording, dice_between(&dice, 0, length + length / 8),
                  dice_between(&dice, 0, length / 2));
}

static void test_layouts(struct audio_format format, size_t clips) {
    const struct recording recording = record(SIGNAL_COLLAGE, format, 2500, 0);
    for (flacuda_sample_type type = 0; type <= FLACUDA_SAMPLE_FLOAT64; type++) {
        for (int layout = 0; layout < 3 && 8 * type_bytes(type) >= format.bits; layout++) {
            begin_set(type, format.channels, layout == 1, layout == 2);
            add_ranges(&recording, clips);
            check_set();
        }
    }
    recording_free(recording);
}

static void test_clips_of_several_formats(void) {
    const struct recording recordings[] = {
        record(SIGNAL_MUSIC, (struct audio_format){8000, 1, 8}, 9000, 5),
        record(SIGNAL_EXTREMES, (struct audio_format){48000, 3, 32}, 5000, 5),
        record(SIGNAL_MUSIC, CD, 50000, 9), record(SIGNAL_SILENCE, CD, 30000, 5),
        record(SIGNAL_MUSIC, CD, 0, 5)};
    begin_set(FLACUDA_SAMPLE_FLOAT32, 0, false, true);
    for (size_t i = 0; i < 2 * COUNT_OF(recordings); i++)
        add_ranges(&recordings[i % COUNT_OF(recordings)], 4);
    check_set();
    for (size_t i = 0; i < COUNT_OF(recordings); i++)
        recording_free(recordings[i]);
}

static void test_a_long_clip(void) {
    const struct recording recording = record(SIGNAL_MUSIC, CD, 600000, 0);
    begin_set(FLACUDA_SAMPLE_INT16, 2, true, false);
    add_ranges(&recording, 3);
    check_set();
    recording_free(recording);
}

static void test_failures(size_t sound_clips) {
    enum { LENGTH = 20000 };
    enum { SOUND, DAMAGED, CUT, WRONG_MD5, UNCOUNTED, MISCOUNTED, OTHER_RATE, DEEP, MONO, KINDS };
    struct recording r[KINDS];
    for (int i = 0; i < KINDS; i++) {
        const struct audio_format format = {i == OTHER_RATE ? 8000 : 44100, i == MONO ? 1 : 2,
                                            i == DEEP ? 24 : 16};
        r[i] = record(SIGNAL_MUSIC, format, LENGTH, 5);
    }
    r[DAMAGED].flac.data[r[DAMAGED].flac.bytes / 2] ^= 4;
    r[CUT].flac.bytes /= 2;
    spoil_md5(r[WRONG_MD5].flac);
    claim_samples(r[UNCOUNTED].flac, 0);
    claim_samples(r[MISCOUNTED].flac, UINT64_C(1) << 35);

    begin_set(FLACUDA_SAMPLE_INT16, 2, true, false);
    set.format.sample_rate = 44100;
    add_ranges(&r[SOUND], sound_clips);
    add_failure(r[SOUND].flac, LENGTH - 1, FLACUDA_ERROR_SPACE, "there are 20000 samples");
    add_failure(r[DAMAGED].flac, LENGTH, FLACUDA_ERROR_INPUT, "damaged at sample 8192");
    add_failure(r[DAMAGED].flac, 20, FLACUDA_ERROR_INPUT, "damaged")->samples = 20;
    set.clips[set.count - 1].start = 8190;
    add_range(&r[DAMAGED], 100, 5000);
    add_range(&r[DAMAGED], 17000, 0);
    add_failure(r[CUT].flac, LENGTH, FLACUDA_ERROR_INPUT, "cut short");
    add_range(&r[CUT], 0, 4000);
    add_failure(r[WRONG_MD5].flac, LENGTH + 9, FLACUDA_ERROR_INPUT, "does not match its MD5");
    add_failure(r[WRONG_MD5].flac, LENGTH, FLACUDA_ERROR_INPUT, "MD5")->samples = LENGTH + 1;
    add_range(&r[WRONG_MD5], 1, 0);
    add_ranges(&r[UNCOUNTED], 4);
    add_ranges(&r[MISCOUNTED], 2);
    add_failure(r[OTHER_RATE].flac, LENGTH, FLACUDA_ERROR_FORMAT, "rate is 8000 Hz, not 44100");
    add_failure(r[DEEP].flac, LENGTH, FLACUDA_ERROR_FORMAT, "24 bits");
    add_failure(r[MONO].flac, LENGTH, FLACUDA_ERROR_FORMAT, "channels is 1, not 2");
    add_failure((struct output){0}, 10, FLACUDA_ERROR_INPUT, "empty");
    add_failure((struct output){(uint8_t *)"RIFF....WAVE", 12, 0}, 10, FLACUDA_ERROR_INPUT,
                "WAV, not FLAC");
    add_failure((struct output){0}, 10, FLACUDA_ERROR_IO, "cannot open")->path = "no such file";
    check_set();

    spoil_md5(r[UNCOUNTED].flac);
    begin_set(FLACUDA_SAMPLE_FLOAT32, 2, false, false);
    add_failure(r[UNCOUNTED].flac, LENGTH, FLACUDA_ERROR_INPUT, "MD5");
    check_set();
    for (int i = 0; i < KINDS; i++)
        recording_free(r[i]);
}

static void test_all(size_t clips) {
    const struct audio_format formats[] = {
        {8000, 1, 4}, {16000, 1, 16}, {44100, 2, 16}, {48000, 3, 20}, {96000, 8, 32}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        test_layouts(formats[i], clips);
    test_clips_of_several_formats();
    test_a_long_clip();
    test_failures(clips);
}

#ifdef TO_DEVICE
static flacuda_stats stats(void) {
    flacuda_stats totals = {.size = sizeof totals};
    CHECK_OK(flacuda_get_stats(context, &totals));
    return totals;
}

static void test_memory_that_is_not_the_gpus(void) {
    const struct recording recording = record(SIGNAL_MUSIC, CD, 100, 5);
    begin_set(FLACUDA_SAMPLE_INT16, 2, false, false);
    add_range(&recording, 0, 0);
    add_failure(recording.flac, 0, FLACUDA_ERROR_ARGUMENT, "not in the memory")->pcm = expected;
    add_failure(recording.flac, 0, FLACUDA_ERROR_ARGUMENT, "past the end")->plane_stride = 0;
    set.clips[1].capacity = 100;
    set.clips[2].capacity = ARENA_BYTES;
    check_set();
    recording_free(recording);
}

int main(void) {
    caller = caller_open(ARENA_BYTES);
    context = make_context(FLACUDA_BACKEND_AUTO, 2);
    test_all(3);
    test_memory_that_is_not_the_gpus();
    CHECK(stats().gpu_pcm_bytes > 0 && stats().cpu_pcm_bytes == 0 && !stats().gpu_problem);
    flacuda_context_destroy(context);

    context = make_context(FLACUDA_BACKEND_CPU, 2);
    test_all(3);
    CHECK(stats().gpu_pcm_bytes == 0);
    flacuda_context_destroy(context);
    caller_close(&caller);

    // A GPU that fails its jobs still takes uploads.
    if (getenv("FLACUDA_STAND_IN")) {
        CHECK(setenv("FLACUDA_STAND_IN", "pin=1", 1) == 0);
        caller = caller_open(ARENA_BYTES);
        context = make_context(FLACUDA_BACKEND_AUTO, 2);
        test_a_long_clip();
        CHECK(stats().gpu_problem);
        flacuda_context_destroy(context);
        caller_close(&caller);
    }
    return 0;
}
#else
int main(void) {
    context = make_context(FLACUDA_BACKEND_CPU, 3);
    test_all(4);  // few enough for the calling thread
    test_all(40); // the engine's
    flacuda_context_destroy(context);
    return 0;
}
#endif
