// The promises of flacuda.h about structs, errors, batches and totals.
#include <fenv.h>
#include <pthread.h>

#include "api/import.h"
#include "support.h"

static flacuda_context *context;
static struct audio music;
static struct output expected;

static void test_structs_from_a_later_release(void) {
    struct {
        flacuda_settings known;
        uint64_t added;
    } settings;
    memset(&settings, 0xff, sizeof settings);
    flacuda_settings_init(&settings.known, sizeof settings);
    CHECK(settings.known.level == 5 && settings.known.md5 == 1 && settings.added == 0);
    CHECK_OK(flacuda_settings_check(&settings.known));
    settings.added = 1;
    CHECK_FAILS(flacuda_settings_check(&settings.known), FLACUDA_ERROR_ARGUMENT, "does not have");
    settings.known.size = 0;
    CHECK_FAILS(flacuda_settings_check(&settings.known), FLACUDA_ERROR_ARGUMENT, "size");

    struct {
        flacuda_stats known;
        uint64_t added;
    } stats = {{.size = sizeof stats}, 7};
    CHECK_OK(flacuda_get_stats(context, &stats.known));
    CHECK(stats.known.size == sizeof stats && stats.added == 0);
}

// Here it is the library's struct that has grown, and the caller's that is this release's.
static void test_structs_from_an_earlier_release(void) {
    struct failure failure;
    struct {
        flacuda_stage known;
        uint64_t added;
    } ours = {.added = 7}, theirs = {{.size = sizeof theirs.known, .is_wait = 1}, 9};
    CHECK(caller_import(&ours, sizeof ours, &theirs, "flacuda_stage", &failure));
    CHECK(ours.known.is_wait == 1 && ours.added == 7);
    ours.known.is_wait = 2;
    CHECK(caller_export(&theirs, &ours, sizeof ours, "flacuda_stage", &failure));
    CHECK(theirs.known.size == sizeof theirs.known && theirs.known.is_wait == 2);
    CHECK(theirs.added == 9);
    theirs.known.size--;
    CHECK(!caller_import(&ours, sizeof ours, &theirs, "flacuda_stage", &failure));
}

static void check_metadata_is_too_new(flacuda_metadata metadata) {
    metadata.size = sizeof metadata;
    size_t bound;
    CHECK_FAILS(flacuda_encode_bound(&music.format, NULL, &metadata, 1, &bound),
                FLACUDA_ERROR_ARGUMENT, "does not have");
}

static void test_reserved_fields(void) {
    const flacuda_picture picture = {.size = sizeof picture, .data = "", .reserved = 1};
    const flacuda_seek_rule rule = {.size = sizeof rule, .value = 1, .reserved = 1};
    check_metadata_is_too_new((flacuda_metadata){.pictures = &picture, .picture_count = 1});
    check_metadata_is_too_new((flacuda_metadata){.seek_rules = &rule, .seek_rule_count = 1});

    uint8_t output[100];
    flacuda_clip clip = {
        .size = sizeof clip, .output = output, .output_capacity = sizeof output, .reserved = 1};
    CHECK_FAILS(flacuda_encode_batch(context, &music.format, NULL, &clip, 1),
                FLACUDA_ERROR_ARGUMENT, "does not have");

    const flacuda_raw_format raw = {.size = sizeof raw, .reserved = 1};
    flacuda_file_options options[] = {{.raw = &raw}, {.skip.reserved = 1}, {.until.reserved = 1}};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        options[i].size = sizeof *options;
        CHECK_FAILS(flacuda_encode_files(context, NULL, &options[i], NULL, 0),
                    FLACUDA_ERROR_ARGUMENT, "does not have");
    }
}

static void test_bad_arguments(void) {
    flacuda_context *other = context;
    const flacuda_context_options options = {.size = sizeof options, .backend = 9};
    CHECK_FAILS(flacuda_context_create(&options, &other), FLACUDA_ERROR_ARGUMENT, "back end");
    CHECK(other == NULL);

    struct output output = output_for(&music, NULL, NULL);
    CHECK_FAILS(encode_into(NULL, &music, NULL, NULL, &output), FLACUDA_ERROR_ARGUMENT, "context");
    struct audio bad = music;
    bad.values = NULL;
    CHECK_FAILS(encode_into(context, &bad, NULL, NULL, &output), FLACUDA_ERROR_ARGUMENT, "PCM");
    bad = music;
    bad.format.channels = 9;
    CHECK_FAILS(encode_into(context, &bad, NULL, NULL, &output), FLACUDA_ERROR_UNSUPPORTED,
                "channels");
    size_t bound = 1;
    CHECK_FAILS(flacuda_encode_bound(&bad.format, NULL, NULL, 1, &bound), FLACUDA_ERROR_UNSUPPORTED,
                "channels");
    CHECK(bound == 0);
    CHECK_FAILS(flacuda_encode_bound(&music.format, NULL, NULL, 1, NULL), FLACUDA_ERROR_ARGUMENT,
                "bytes is NULL");
    const flacuda_metadata metadata = {.size = sizeof metadata, .padding_bytes = 1 << 24};
    CHECK_FAILS(encode_into(context, &music, NULL, &metadata, &output), FLACUDA_ERROR_ARGUMENT,
                "padding");

    bad = music;
    bad.samples = FLAC_MAX_SAMPLES + 1;
    CHECK_FAILS(encode_into(context, &bad, NULL, NULL, &output), FLACUDA_ERROR_UNSUPPORTED,
                "68719476735 samples");
    free(output.data);
}

static void test_output_capacity(void) {
    struct output output = {.data = malloc(expected.bytes), .capacity = expected.bytes - 1};
    CHECK_FAILS(encode_into(context, &music, NULL, NULL, &output), FLACUDA_ERROR_SPACE, "fit");
    CHECK(output.bytes == 0);
    output.capacity++;
    CHECK_OK(encode_into(context, &music, NULL, NULL, &output));
    CHECK(same_bytes(output, expected));
    free(output.data);
}

static bool block_holds(struct output flac, unsigned type, const char *text) {
    const struct found_block block = find_block(flac, type);
    for (size_t at = 0; block.body && at + strlen(text) <= block.bytes; at++)
        if (memcmp(block.body + at, text, strlen(text)) == 0)
            return true;
    return false;
}

static void test_metadata(void) {
    CHECK(has_md5(expected) && stated_samples(expected) == music.samples);
    CHECK(block_holds(expected, BLOCK_VORBIS_COMMENT, "flacuda " FLACUDA_VERSION));
    CHECK(!find_block(expected, BLOCK_PADDING).body && !find_block(expected, BLOCK_SEEKTABLE).body);

    const char *const tags[] = {"ARTIST=Sigur Rós"};
    const flacuda_metadata metadata = {
        .size = sizeof metadata, .tags = tags, .tag_count = 1, .padding_bytes = 100};
    flacuda_settings settings = settings_at(5);
    settings.md5 = 0;
    struct audio rear = music;
    rear.format.channel_mask = 0x30;
    const struct output flac = encode(context, &rear, &settings, &metadata);
    check_decodes_to(flac, &rear);
    CHECK(!has_md5(flac) && find_block(flac, BLOCK_PADDING).bytes == 100);
    CHECK(block_holds(flac, BLOCK_VORBIS_COMMENT, tags[0]));
    CHECK(block_holds(flac, BLOCK_VORBIS_COMMENT, "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x"));
    free(flac.data);
}

// The clips have a later release's stride, too.
static void test_a_bad_clip_spares_the_others(void) {
    struct {
        flacuda_clip known;
        uint64_t added;
    } clips[5] = {0};
    for (size_t i = 0; i < COUNT_OF(clips); i++)
        clips[i].known = (flacuda_clip){.size = sizeof clips[0],
                                        .pcm = music.values,
                                        .samples = music.samples,
                                        .output = malloc(expected.bytes),
                                        .output_capacity = expected.bytes};
    clips[0].added = 1;
    clips[2].known.output_capacity = 1000;
    clips[3].known.pcm = NULL;
    CHECK_FAILS(
        flacuda_encode_batch(context, &music.format, NULL, &clips[0].known, COUNT_OF(clips)),
        FLACUDA_ERROR_ARGUMENT, "clip 0: ");
    const flacuda_status statuses[] = {FLACUDA_ERROR_ARGUMENT, FLACUDA_OK, FLACUDA_ERROR_SPACE,
                                       FLACUDA_ERROR_ARGUMENT, FLACUDA_OK};
    for (size_t i = 0; i < COUNT_OF(clips); i++) {
        const flacuda_clip *clip = &clips[i].known;
        const struct output output = {.data = clip->output, .bytes = clip->output_bytes};
        CHECK(clip->status == statuses[i]);
        CHECK(clip->status == FLACUDA_OK ? same_bytes(output, expected) : output.bytes == 0);
        free(clip->output);
    }
    CHECK_OK(flacuda_encode_batch(context, &music.format, NULL, NULL, 0));
}

static void test_totals(void) {
    flacuda_context *fresh = make_context(FLACUDA_BACKEND_AUTO, 2);
    free(encode(fresh, &music, NULL, NULL).data);
    flacuda_stats stats = {.size = sizeof stats};
    CHECK_OK(flacuda_get_stats(fresh, &stats));
    CHECK(stats.cpu_pcm_bytes == music.samples * SAMPLE_BYTES(CD) && stats.gpu_pcm_bytes == 0);
    CHECK_THAT(!stats.gpu_name && !stats.gpu_problem, "so little work must not start the GPU");

    bool saw_md5 = false;
    flacuda_stage stage = {.size = sizeof stage};
    for (size_t i = 0; flacuda_get_stage(fresh, i, &stage) == FLACUDA_OK; i++) {
        CHECK(stage.seconds > 0 && !stage.on_gpu && strcmp(stage.name, "verify") != 0);
        saw_md5 |= strcmp(stage.name, "md5") == 0 && !stage.is_wait;
    }
    CHECK(saw_md5);
    flacuda_context_destroy(fresh);
}

static void *encode_and_compare(void *on) {
    for (int i = 0; i < 3; i++) {
        const struct output output = encode(on, &music, NULL, NULL);
        CHECK(same_bytes(output, expected));
        free(output.data);
    }
    return NULL;
}

static void test_threads_share_a_context(void) {
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, encode_and_compare, context) == 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
}

static void test_callers_rounding_mode(void) {
    fesetround(FE_UPWARD);
    flacuda_context *fresh = make_context(FLACUDA_BACKEND_CPU, 2);
    encode_and_compare(fresh);
    flacuda_context_destroy(fresh);
    CHECK(fegetround() == FE_UPWARD);
    fesetround(FE_TONEAREST);
}

int main(void) {
    CHECK(strcmp(flacuda_version(), FLACUDA_VERSION) == 0);
    context = make_context(FLACUDA_BACKEND_CPU, 3);
    music = make_audio(SIGNAL_MUSIC, CD, 100001, 1);
    expected = encode(context, &music, NULL, NULL);
    check_decodes_to(expected, &music);

    test_structs_from_a_later_release();
    test_structs_from_an_earlier_release();
    test_reserved_fields();
    test_bad_arguments();
    test_output_capacity();
    test_metadata();
    test_a_bad_clip_spares_the_others();
    test_totals();
    test_threads_share_a_context();
    test_callers_rounding_mode();

    free(expected.data);
    free(music.values);
    flacuda_context_destroy(context);
    return 0;
}
