// Makes each allocation, thread start and callback fail in turn. Every failure must be a status,
// after which the same context gives the right bytes. Mappings are counted here, and the heap's
// leaks are for AddressSanitizer to find.
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support.h"

static atomic_long calls_until_failure, mapped_bytes;
static atomic_int injected; // the status that the failure deserves, once it has happened

static bool fails_now(flacuda_status status) {
    if (atomic_fetch_sub(&calls_until_failure, 1) != 1)
        return false;
    injected = status;
    errno = ENOMEM;
    return true;
}

WRAP(void *, malloc, (size_t bytes)) {
    return fails_now(FLACUDA_ERROR_RESOURCES) ? NULL : real_malloc(bytes);
}

WRAP(void *, calloc, (size_t count, size_t bytes)) {
    return fails_now(FLACUDA_ERROR_RESOURCES) ? NULL : real_calloc(count, bytes);
}

WRAP(void *, realloc, (void *old, size_t bytes)) {
    return fails_now(FLACUDA_ERROR_RESOURCES) ? NULL : real_realloc(old, bytes);
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t bytes)) {
    return fails_now(FLACUDA_ERROR_RESOURCES) ? NULL : real_aligned_alloc(alignment, bytes);
}

// With 64-bit file offsets, glibc's header turns mmap into this.
WRAP(void *, mmap64, (void *address, size_t bytes, int access, int flags, int fd, off_t offset)) {
    if (fails_now(FLACUDA_ERROR_RESOURCES))
        return MAP_FAILED;
    mapped_bytes += (long)bytes;
    return real_mmap64(address, bytes, access, flags, fd, offset);
}

WRAP(int, munmap, (void *address, size_t bytes)) {
    mapped_bytes -= (long)bytes;
    return real_munmap(address, bytes);
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)) {
    return fails_now(FLACUDA_ERROR_RESOURCES)
               ? EAGAIN
               : real_pthread_create(thread, attributes, run, argument);
}

static struct audio audio;
static flacuda_settings settings;
static const char *const tags[] = {"TITLE=One", "ALBUM=Two"};
static const flacuda_seek_rule rule = {sizeof rule, 3, FLACUDA_SEEK_EVENLY, 0};
static const flacuda_metadata metadata = {.size = sizeof metadata,
                                          .tags = tags,
                                          .tag_count = COUNT_OF(tags),
                                          .seek_rules = &rule,
                                          .seek_rule_count = 1};
static struct output expected, bare, outputs[3];

static flacuda_status encode_a_batch(flacuda_context *context) {
    flacuda_clip clips[COUNT_OF(outputs)];
    for (size_t i = 0; i < COUNT_OF(clips); i++)
        clips[i] = (flacuda_clip){.size = sizeof clips[i],
                                  .pcm = audio.values,
                                  .samples = audio.samples,
                                  .metadata = &metadata,
                                  .output = outputs[i].data,
                                  .output_capacity = outputs[i].capacity};
    const flacuda_status status =
        flacuda_encode_batch(context, &audio.format, &settings, clips, COUNT_OF(clips));
    for (size_t i = 0; i < COUNT_OF(clips); i++) {
        outputs[i].bytes = clips[i].output_bytes;
        CHECK(clips[i].status == FLACUDA_OK ? same_bytes(outputs[i], expected)
                                            : clips[i].status == status);
    }
    return status;
}

static int append(void *user, const void *bytes, size_t count) {
    return fails_now(FLACUDA_ERROR_CALLBACK) || output_sink(user).write(user, bytes, count);
}

static int rewrite(void *user, uint64_t offset, const void *bytes, size_t count) {
    return fails_now(FLACUDA_ERROR_CALLBACK) ||
           output_sink(user).rewrite(user, offset, bytes, count);
}

static flacuda_status encode_a_stream(flacuda_context *context) {
    const flacuda_sink sink = {sizeof sink, &outputs[0], append, rewrite};
    outputs[0].bytes = 0;
    flacuda_encoder *encoder;
    flacuda_status status = flacuda_encoder_open(context, &audio.format, &settings, &metadata,
                                                 audio.samples, &sink, &encoder);
    if (status == FLACUDA_OK)
        status = flacuda_encoder_write(encoder, audio.values, audio.samples);
    if (status == FLACUDA_OK)
        status = flacuda_encoder_finish(encoder);
    flacuda_encoder_close(encoder);
    CHECK(status != FLACUDA_OK || same_bytes(outputs[0], expected));
    return status;
}

static flacuda_status decode_a_batch(flacuda_context *context) {
    // With this much room, the batch is the engine's.
    enum { CAPACITY = 1 << 18 };
    static int32_t pcm[3][2 * CAPACITY];
    flacuda_coded_clip clips[COUNT_OF(pcm)];
    for (size_t i = 0; i < COUNT_OF(clips); i++)
        clips[i] = (flacuda_coded_clip){.size = sizeof clips[i],
                                        .flac = expected.data,
                                        .flac_bytes = expected.bytes,
                                        .start = 15000 * i,
                                        .pcm = pcm[i],
                                        .capacity = CAPACITY};
    const flacuda_status status =
        flacuda_decode_batch(context, &audio.format, NULL, clips, COUNT_OF(clips));
    for (size_t i = 0; i < COUNT_OF(clips); i++) {
        const size_t bytes = (audio.samples - clips[i].start) * 2 * sizeof(int32_t);
        CHECK(clips[i].status == FLACUDA_OK
                  ? memcmp(pcm[i], audio.values + 2 * clips[i].start, bytes) == 0
                  : clips[i].status == status);
    }
    return status;
}

static void save(const char *path, const void *bytes, size_t count) {
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0);
}

// Each input must end up either untouched or encoded and deleted.
static flacuda_status encode_files(flacuda_context *context) {
    static const char wav[] = "RIFF\x40\0\0\0WAVE"
                              "fmt \20\0\0\0\1\0\1\0\x40\x1F\0\0\x40\x1F\0\0\1\0\10\0"
                              "LIST\20\0\0\0INFOIART\4\0\0\0Ann\0"
                              "data\4\0\0\0wxyz";
    const flacuda_file files[] = {{sizeof files[0], "a.flac", "a.out"},
                                  {sizeof files[0], "b.wav", "b.out"}};
    save(files[0].input, expected.data, expected.bytes);
    save(files[1].input, wav, sizeof wav - 1);
    const flacuda_file_options options = {
        .size = sizeof options, .flags = FLACUDA_DELETE_INPUT, .metadata = &metadata};
    const flacuda_status status =
        flacuda_encode_files(context, &settings, &options, files, COUNT_OF(files));
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const bool is_encoded = unlink(files[i].output) == 0, is_kept = unlink(files[i].input) == 0;
        CHECK(is_encoded != is_kept && (is_encoded || status != FLACUDA_OK));
    }
    return status;
}

static int count_result(void *count, const flacuda_file_result *result) {
    CHECK(result->index < 2 && result->output && result->result_count <= 3);
    *(size_t *)count += result->status == FLACUDA_OK;
    return 0;
}

// The image goes only if both of its tracks are there.
static flacuda_status encode_albums(flacuda_context *context) {
    static const char sheet[] = "PERFORMER Ann\nFILE a.wav WAVE\nTRACK 1 AUDIO\nINDEX 1 0:0:0\n"
                                "TRACK 2 AUDIO\nTITLE Two\nINDEX 1 0:0:1\n";
    const flacuda_file files[] = {{sizeof files[0], "a.cue", "./any"},
                                  {sizeof files[0], "b.flac", "b.out"}};
    save("a.cue", sheet, sizeof sheet - 1);
    save("a.flac", bare.data, bare.bytes);
    save("b.flac", bare.data, bare.bytes);
    size_t written = 0;
    const flacuda_file_options options = {.size = sizeof options,
                                          .flags = FLACUDA_DELETE_INPUT | FLACUDA_SPLIT |
                                                   FLACUDA_REPLAY_GAIN,
                                          .user = &written,
                                          .on_result = count_result};
    const flacuda_status status =
        flacuda_encode_files(context, &settings, &options, files, COUNT_OF(files));
    const int tracks = (unlink("01.flac") == 0) + (unlink("02 - Two.flac") == 0);
    const bool is_kept = unlink("a.flac") == 0;
    CHECK(is_kept ? status != FLACUDA_OK : tracks == 2);
    CHECK((written == 3) == (status == FLACUDA_OK));
    CHECK(unlink("a.cue") == 0 && (unlink("b.flac") == 0) != (unlink("b.out") == 0));
    return status;
}

typedef flacuda_status scenario(flacuda_context *context);

// False if the scenario makes fewer calls than that.
static bool fail_one_call(scenario *run, uint32_t threads, long call) {
    const flacuda_context_options options = {
        .size = sizeof options, .backend = FLACUDA_BACKEND_CPU, .threads = threads};
    injected = FLACUDA_OK;
    calls_until_failure = call;
    flacuda_context *context;
    flacuda_status status = flacuda_context_create(&options, &context);
    if (status == FLACUDA_OK)
        status = run(context);
    calls_until_failure = 0;
    CHECK_THAT((int)status == injected, "call %ld gave %d, not %d: %s", call, status, injected,
               flacuda_error_message());
    if (context) {
        CHECK_OK(run(context));
        CHECK(mapped_bytes > 0);
    }
    flacuda_context_destroy(context);
    CHECK(mapped_bytes == 0);
    return status != FLACUDA_OK;
}

// Returns how many different calls failed.
static long fail_each_call(scenario *run, uint32_t threads) {
    long calls = 0;
    while (fail_one_call(run, threads, calls + 1))
        calls++;
    return calls;
}

int main(void) {
    audio = make_audio(SIGNAL_NEAR_SILENCE, CD, 40000, 1);
    settings = settings_at(3);
    settings.verify = 1;
    flacuda_context *context = make_context(FLACUDA_BACKEND_CPU, 1);
    expected = encode(context, &audio, &settings, &metadata);
    struct audio excerpt = audio;
    excerpt.samples = 1000;
    bare = encode(context, &excerpt, &settings, NULL);
    flacuda_context_destroy(context);
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        outputs[i] = output_for(&audio, &settings, &metadata);

    char folder[] = "faults-XXXXXX";
    CHECK(mkdtemp(folder) && chdir(folder) == 0);
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        CHECK(fail_each_call(encode_a_batch, threads) > 20);
        CHECK(fail_each_call(encode_a_stream, threads) > 10);
        CHECK(fail_each_call(decode_a_batch, threads) > 20);
        CHECK(fail_each_call(encode_files, threads) > 30);
    }
    CHECK(fail_each_call(encode_albums, 2) > 60);
    CHECK_THAT(chdir("..") == 0 && rmdir(folder) == 0, "a draft was left");

    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        free(outputs[i].data);
    free(expected.data);
    free(bare.data);
    free(audio.values);
    return 0;
}
