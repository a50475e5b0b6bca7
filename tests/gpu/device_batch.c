// Clips in device memory get the bytes, statuses and messages that the CPU back end gives the same
// clips in host memory.
#include <math.h>

#include "caller.h"
#include "engine/tuning.h"

enum { ARENA_BYTES = GPU_JOB_BYTES + 2 * MIB, CLIPS_AT_A_TIME = 4096 };

static flacuda_context *cpu, *cuda;
static struct caller caller;
static uint8_t arena[ARENA_BYTES] __attribute__((aligned(64))); // the caller's memory mirrors it

struct set {
    flacuda_format format;
    flacuda_settings settings;
    flacuda_clip *clips;
    size_t count, used_bytes;
};

static size_t value_bytes(const struct set *set) {
    static const size_t bytes[] = {
        [FLACUDA_SAMPLE_INT8] = 1,  [FLACUDA_SAMPLE_INT16] = 2,   [FLACUDA_SAMPLE_INT24] = 3,
        [FLACUDA_SAMPLE_INT32] = 4, [FLACUDA_SAMPLE_FLOAT32] = 4, [FLACUDA_SAMPLE_FLOAT64] = 8};
    return bytes[set->format.sample_type];
}

static struct set new_set(flacuda_sample_type type, uint32_t bits, uint32_t channels, bool planar) {
    return (struct set){
        .format = {sizeof(flacuda_format), 16000, channels, bits, type, planar, .clip = 1},
        .settings = settings_at(5)};
}

static uint8_t *value_at(const struct set *set, size_t index, size_t sample, size_t channel) {
    const flacuda_clip *clip = &set->clips[index];
    const size_t stride = clip->plane_stride ? clip->plane_stride : clip->samples;
    return (uint8_t *)clip->pcm +
           value_bytes(set) * (set->format.planar ? channel * stride + sample
                                                  : sample * set->format.channels + channel);
}

// Every other clip is aligned for wide loads. The rest have a gap after each plane.
static void add_clip(struct set *set, enum signal_kind kind, size_t samples) {
    const struct audio_format format = {16000, set->format.channels, set->format.bits_per_sample};
    const size_t index = set->count++, gap = index % 2;
    const size_t start = ROUND_UP(set->used_bytes, 16) + gap * value_bytes(set);
    set->used_bytes = start + (samples + gap) * format.channels * value_bytes(set);
    if (index % CLIPS_AT_A_TIME == 0)
        set->clips = realloc(set->clips, (index + CLIPS_AT_A_TIME) * sizeof *set->clips);
    CHECK(set->clips && set->used_bytes <= ARENA_BYTES);
    size_t bound;
    CHECK_OK(flacuda_encode_bound(&set->format, &set->settings, NULL, samples, &bound));
    set->clips[index] = (flacuda_clip){.size = sizeof(flacuda_clip),
                                       .pcm = arena + start,
                                       .samples = samples,
                                       .plane_stride = gap ? samples + gap : 0,
                                       .output_capacity = bound};
    int32_t *values = signal_values(kind, format, samples, index);
    for (size_t i = 0; i < samples * format.channels; i++) {
        // Half as loud again, so that floats meet ties and clip.
        const float real = ldexpf(1.5f * (float)values[i], 1 - (int)format.bits);
        const double wide = ldexp(1.5 * values[i], 1 - (int)format.bits);
        const flacuda_sample_type type = set->format.sample_type;
        memcpy(value_at(set, index, i / format.channels, i % format.channels),
               type == FLACUDA_SAMPLE_FLOAT32   ? (const void *)&real
               : type == FLACUDA_SAMPLE_FLOAT64 ? (const void *)&wide
                                                : &values[i],
               value_bytes(set));
    }
    free(values);
}

// A copy of the clips that has outputs of its own, and reads `memory` in place of the arena.
static flacuda_clip *clips_in(const struct set *set, const uint8_t *memory) {
    flacuda_clip *clips = calloc(set->count + 1, sizeof *clips);
    CHECK(clips);
    for (size_t i = 0; i < set->count; i++) {
        clips[i] = set->clips[i];
        clips[i].pcm = memory + ((const uint8_t *)clips[i].pcm - arena);
        clips[i].output = malloc(clips[i].output_capacity);
    }
    return clips;
}

static void free_clips(flacuda_clip *clips, size_t count) {
    for (size_t i = 0; i < count; i++)
        free(clips[i].output);
    free(clips);
}

static flacuda_status encode_on_device(flacuda_context *context, const struct set *set,
                                       flacuda_clip *clips) {
    caller_upload(&caller, arena, set->used_bytes + 1);
    return flacuda_encode_device_batch(context, &set->format, &set->settings, clips, set->count,
                                       caller.stream);
}

static void check_as_on_host(flacuda_context *context, const struct set *set,
                             flacuda_status expected) {
    flacuda_clip *host = clips_in(set, arena), *device = clips_in(set, caller.memory);
    char message[600];
    CHECK_STATUS(flacuda_encode_batch(cpu, &set->format, &set->settings, host, set->count),
                 expected);
    snprintf(message, sizeof message, "%s", expected ? flacuda_error_message() : "");
    CHECK_FAILS(encode_on_device(context, set, device), expected, message);
    for (size_t i = 0; i < set->count; i++)
        CHECK_THAT(device[i].status == host[i].status &&
                       device[i].output_bytes == host[i].output_bytes &&
                       memcmp(device[i].output, host[i].output, host[i].output_bytes) == 0,
                   "clip %zu differs: type %d, %u bits, %u channels, planar %u", i,
                   set->format.sample_type, set->format.bits_per_sample, set->format.channels,
                   set->format.planar);
    free_clips(host, set->count);
    free_clips(device, set->count);
}

static void test_every_type_and_layout(void) {
    static const struct {
        flacuda_sample_type type;
        uint32_t bits;
    } types[] = {
        {FLACUDA_SAMPLE_INT8, 8},     {FLACUDA_SAMPLE_INT8, 5},     {FLACUDA_SAMPLE_INT16, 16},
        {FLACUDA_SAMPLE_INT16, 7},    {FLACUDA_SAMPLE_INT24, 24},   {FLACUDA_SAMPLE_INT24, 20},
        {FLACUDA_SAMPLE_INT32, 32},   {FLACUDA_SAMPLE_INT32, 24},   {FLACUDA_SAMPLE_INT32, 16},
        {FLACUDA_SAMPLE_FLOAT32, 16}, {FLACUDA_SAMPLE_FLOAT32, 24}, {FLACUDA_SAMPLE_FLOAT32, 32},
        {FLACUDA_SAMPLE_FLOAT64, 16}, {FLACUDA_SAMPLE_FLOAT64, 32},
    };
    // At one or two bytes a sample, the short ones end around each edge of MD5's padding.
    static const size_t lengths[] = {4500, 2049, 64, 0, 1, 27, 28, 32, 55, 56, 63, 65};
    for (size_t i = 0; i < 3 * COUNT_OF(types); i++) {
        const uint32_t channels = i % 3 == 0 ? 1 : 2 + i % 7;
        struct set set = new_set(types[i / 3].type, types[i / 3].bits, channels, i % 3 == 2);
        for (size_t clip = 0; clip < COUNT_OF(lengths); clip++)
            add_clip(&set, clip % 3 ? SIGNAL_NOISE : SIGNAL_MUSIC, lengths[clip]);
        check_as_on_host(cuda, &set, FLACUDA_OK);
        check_as_on_host(cpu, &set, FLACUDA_OK);
        free(set.clips);
    }
}

static void test_settings_and_metadata(void) {
    const char *tag = "TITLE=On the device";
    const flacuda_seek_rule rule = {sizeof rule, 3, FLACUDA_SEEK_EVENLY, 0};
    const flacuda_metadata metadata = {sizeof metadata, &tag, 1, NULL, 0, &rule, 1, 10};
    struct set set = new_set(FLACUDA_SAMPLE_INT16, 16, 2, false);
    check_as_on_host(cuda, &set, FLACUDA_OK);
    add_clip(&set, SIGNAL_MUSIC, 13000);
    set.clips[0].metadata = &metadata;
    check_as_on_host(cuda, &set, FLACUDA_OK);
    set.settings.md5 = 0;
    check_as_on_host(cuda, &set, FLACUDA_OK);
    set.settings = settings_at(9);
    check_as_on_host(cuda, &set, FLACUDA_OK);
    set.settings.verify = 1;
    check_as_on_host(cuda, &set, FLACUDA_OK);
    free(set.clips);
}

static void test_bad_clips_fail_alone(void) {
    const float not_a_number = NAN;
    const int32_t too_loud = 1 << 19;
    for (int is_float = 0; is_float < 2; is_float++) {
        const void *bad = is_float ? (const void *)&not_a_number : &too_loud;
        struct set set =
            new_set(is_float ? FLACUDA_SAMPLE_FLOAT32 : FLACUDA_SAMPLE_INT32, 20, 2, is_float);
        for (int i = 0; i < 4; i++)
            add_clip(&set, SIGNAL_MUSIC, 3000);
        set.clips[2].output_capacity = 100;
        check_as_on_host(cuda, &set, FLACUDA_ERROR_SPACE);
        memcpy(value_at(&set, 1, 2999, 0), bad, 4);
        memcpy(value_at(&set, 1, 700, 1), bad, 4);
        check_as_on_host(cuda, &set, FLACUDA_ERROR_ARGUMENT);
        check_as_on_host(cpu, &set, FLACUDA_ERROR_ARGUMENT);
        free(set.clips);
    }
}

static void test_floats_beyond_full_scale(void) {
    const float beyond[] = {1.0000001f, -1.0000001f, INFINITY, -3e38f}, full_scale[] = {1, -1};
    for (size_t i = 0; i < COUNT_OF(beyond); i++) {
        struct set set = new_set(FLACUDA_SAMPLE_FLOAT32, i < 2 ? 32 : 16, 2, i % 2);
        set.format.clip = 0;
        for (size_t clip = 0; clip < 3; clip++) {
            add_clip(&set, SIGNAL_SILENCE, 3000);
            memcpy(value_at(&set, clip, 10, 0), full_scale, sizeof full_scale);
        }
        check_as_on_host(cuda, &set, FLACUDA_OK);
        memcpy(value_at(&set, 1, 2500, 1), &beyond[i], sizeof *beyond);
        check_as_on_host(cuda, &set, FLACUDA_ERROR_ARGUMENT);
        CHECK(strstr(flacuda_error_message(), "clip 1: sample 2500 of channel 1 is "));
        check_as_on_host(cpu, &set, FLACUDA_ERROR_ARGUMENT);
        set.format.clip = 1;
        check_as_on_host(cuda, &set, FLACUDA_OK);
        free(set.clips);
    }
}

// With its MD5 it is copied to the host. Without, it stays, and spans two jobs.
static void test_long_clip(void) {
    struct set set = new_set(FLACUDA_SAMPLE_INT32, 32, 2, true);
    set.settings = settings_at(0);
    add_clip(&set, SIGNAL_MUSIC, 100);
    add_clip(&set, SIGNAL_SWEEP, GPU_JOB_BYTES / 8 + 30000);
    add_clip(&set, SIGNAL_MUSIC, 100);
    check_as_on_host(cuda, &set, FLACUDA_OK);
    set.settings.md5 = 0;
    check_as_on_host(cuda, &set, FLACUDA_OK);
    free(set.clips);
}

static void test_a_great_many_clips(void) {
    enum { COUNT = 65536 + 100 };
    struct set set = new_set(FLACUDA_SAMPLE_INT16, 16, 1, false);
    for (size_t i = 0; i < COUNT; i++)
        add_clip(&set, SIGNAL_NOISE, i < 100 || i > COUNT - 110 ? 20 : 0);
    check_as_on_host(cuda, &set, FLACUDA_OK);
    free(set.clips);
}

static void check_refused(const void *pcm, uint64_t plane_stride, const char *words) {
    struct set set = new_set(FLACUDA_SAMPLE_INT16, 16, 2, true);
    add_clip(&set, SIGNAL_MUSIC, 100);
    add_clip(&set, SIGNAL_MUSIC, 100);
    flacuda_clip *clips = clips_in(&set, caller.memory);
    clips[0].pcm = pcm;
    clips[0].plane_stride = plane_stride;
    CHECK_FAILS(encode_on_device(cuda, &set, clips), FLACUDA_ERROR_ARGUMENT, words);
    CHECK(clips[0].status == FLACUDA_ERROR_ARGUMENT && clips[0].output_bytes == 0);
    CHECK(clips[1].status == FLACUDA_OK);
    free_clips(clips, set.count);
    free(set.clips);
}

static void test_pointers_that_would_fault(void) {
    check_refused(arena, 0, "not in the memory of this context's GPU");
    check_refused(NULL, 0, "not in the memory of this context's GPU");
    check_refused(caller.memory + 1, 0, "not a multiple");
    check_refused(caller.memory, UINT64_C(1) << 40, "runs past the end");
    check_refused(caller.memory, UINT64_C(1) << 63, "runs past the end");
}

static void test_cancel(void) {
    struct set set = new_set(FLACUDA_SAMPLE_INT16, 16, 1, false);
    add_clip(&set, SIGNAL_MUSIC, 1000);
    flacuda_clip *clips = clips_in(&set, caller.memory);
    flacuda_cancel(cuda);
    CHECK_STATUS(encode_on_device(cuda, &set, clips), FLACUDA_ERROR_CANCELLED);
    CHECK(clips[0].status == FLACUDA_ERROR_CANCELLED && clips[0].output_bytes == 0);
    check_as_on_host(cuda, &set, FLACUDA_OK);
    free_clips(clips, set.count);
    free(set.clips);
}

int main(void) {
    caller = caller_open(ARENA_BYTES);
    cpu = make_context(FLACUDA_BACKEND_CPU, 2);
    cuda = make_context(FLACUDA_BACKEND_CUDA, 3);
    test_every_type_and_layout();
    test_settings_and_metadata();
    test_bad_clips_fail_alone();
    test_floats_beyond_full_scale();
    test_long_clip();
    test_a_great_many_clips();
    test_pointers_that_would_fault();
    test_cancel();
    flacuda_context_destroy(cuda);
    flacuda_context_destroy(cpu);
    caller_close(&caller);
    return 0;
}
