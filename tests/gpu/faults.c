// Each fault of a GPU, acted out by the stand-in, as a user of the library meets it.
#include "caller.h"
#include "engine/context.h"
#include "engine/tuning.h"

static struct audio audio;
static struct output expected, output;

static void act_out(const char *kind, unsigned number) {
    char fault[40];
    snprintf(fault, sizeof fault, "%s=%u", kind, number);
    CHECK(setenv("FLACUDA_STAND_IN", fault, 1) == 0);
}

static flacuda_stats stats_of(flacuda_context *context) {
    flacuda_stats stats = {.size = sizeof stats};
    CHECK_OK(flacuda_get_stats(context, &stats));
    return stats;
}

static void check_encodes(flacuda_context *context) {
    memset(output.data, 0, output.capacity);
    CHECK_OK(encode_into(context, &audio, NULL, NULL, &output));
    CHECK(same_bytes(output, expected));
}

// Left alone, `auto` would not start the GPU for so little audio.
static flacuda_context *auto_with_gpu_started(void) {
    struct failure ignored;
    flacuda_context *context = make_context(FLACUDA_BACKEND_AUTO, 2);
    context_gpu(context, &ignored);
    return context;
}

static flacuda_status create_cuda(int device, flacuda_context **context) {
    const flacuda_context_options options = {sizeof options, FLACUDA_BACKEND_CUDA, device, 2, 0};
    return flacuda_context_create(&options, context);
}

static void check_unusable(const char *fault, const char *cause, const char *remedy) {
    flacuda_context *context;
    act_out(fault, 0);
    CHECK_FAILS(create_cuda(0, &context), FLACUDA_ERROR_DEVICE, cause);
    CHECK(!context && strstr(flacuda_error_message(), remedy));
    context = auto_with_gpu_started();
    check_encodes(context);
    flacuda_context_destroy(context);
}

static void test_unusable_gpus(void) {
    check_unusable("old_driver", "driver is too old: it supports CUDA 10.2", "update it");
    check_unusable("no_device", "finds no GPU", "CUDA_VISIBLE_DEVICES");
    check_unusable("old_card", "too old: it has compute capability 3.0", "newer GPU");
    check_unusable("busy", "busy", "wait for it");
    check_unusable("prohibited", "reserved", "choose another GPU");
    check_unusable("memory", "memory is full", "close other programs");

    flacuda_context *context;
    act_out("none", 0);
    CHECK_FAILS(create_cuda(1, &context), FLACUDA_ERROR_DEVICE, "there is no GPU 1");
}

// Returns whether the fault struck before the job was done.
static bool check_auto_survives(const char *kind, unsigned number, const char *cause) {
    act_out(kind, number);
    flacuda_context *context = auto_with_gpu_started();
    check_encodes(context);
    const flacuda_stats stats = stats_of(context);
    CHECK(stats.gpu_pcm_bytes > 0 || !stats.gpu_name || strstr(stats.gpu_problem, cause));
    check_encodes(context);
    flacuda_context_destroy(context);
    return stats.cpu_pcm_bytes > 0;
}

static void check_cuda_fails(const char *cause) {
    flacuda_context *context;
    flacuda_status status = create_cuda(0, &context);
    if (status == FLACUDA_OK) {
        status = encode_into(context, &audio, NULL, NULL, &output);
        CHECK(output.bytes == 0 && stats_of(context).cpu_pcm_bytes == 0);
    }
    CHECK_FAILS(status, FLACUDA_ERROR_DEVICE, cause);
    flacuda_context_destroy(context);
}

// The stand-in aborts if a failure leaks anything of the driver's.
static void test_failure_at_every_point(const char *kind) {
    unsigned number = 1;
    for (; check_auto_survives(kind, number, "the GPU failed"); number++)
        check_cuda_fails("the GPU failed (unspecified launch failure");
    CHECK(number > 1);
}

static void test_full_memory(void) {
    CHECK(check_auto_survives("memory", 1000, "memory is full"));
    check_cuda_fails("memory is full");
}

static void test_failure_to_pin(void) {
    for (unsigned number = 1; number <= 2;
         number++) { // the job's buffer, and the executor's tables
        CHECK(check_auto_survives("pin", number, "free some host"));
        check_cuda_fails("free some host");
    }
    CHECK(check_auto_survives("no_pinning", 0, "does not support"));
    check_cuda_fails("does not support");
}

// Returns the status, having checked that a success has the right bytes and a failure has none.
static flacuda_status encode_from_device(flacuda_backend backend, flacuda_stats *stats) {
    const size_t bytes = audio.samples * audio.format.channels * sizeof *audio.values;
    struct caller caller = caller_open(bytes);
    caller_upload(&caller, audio.values, bytes);
    flacuda_context *context = make_context(backend, 2);
    flacuda_clip clip = {.size = sizeof clip,
                         .pcm = caller.memory,
                         .samples = audio.samples,
                         .output = memset(output.data, 0, output.capacity),
                         .output_capacity = output.capacity};
    const flacuda_status status =
        flacuda_encode_device_batch(context, &audio.format, NULL, &clip, 1, caller.stream);
    output.bytes = clip.output_bytes;
    CHECK(clip.status == status);
    CHECK(status == FLACUDA_OK ? same_bytes(output, expected) : output.bytes == 0);
    *stats = stats_of(context);
    flacuda_context_destroy(context);
    caller_close(&caller);
    return status;
}

static void test_clips_on_the_device(void) {
    flacuda_stats stats;
    act_out("download", (unsigned)expected.bytes + 100); // room for the frames, but not the PCM
    CHECK_OK(encode_from_device(FLACUDA_BACKEND_AUTO, &stats));
    CHECK(stats.cpu_pcm_bytes == 0);
    CHECK_STATUS(encode_from_device(FLACUDA_BACKEND_CPU, &stats), FLACUDA_ERROR_DEVICE);

    // The clip fits, and nothing else does.
    act_out("memory", 100000);
    CHECK_OK(encode_from_device(FLACUDA_BACKEND_AUTO, &stats));
    CHECK(stats.cpu_pcm_bytes > 0);
    CHECK_FAILS(encode_from_device(FLACUDA_BACKEND_CUDA, &stats), FLACUDA_ERROR_DEVICE, "is full");
}

// A GPU that has failed no longer gives up the PCM, so not even `auto` can go on.
static void test_failure_with_clips_on_the_device(const char *kind) {
    unsigned number = 1;
    for (;; number++) {
        flacuda_stats stats;
        act_out(kind, number);
        const flacuda_status status = encode_from_device(FLACUDA_BACKEND_AUTO, &stats);
        if (status == FLACUDA_OK)
            break;
        CHECK_FAILS(status, FLACUDA_ERROR_DEVICE, "the GPU failed");
    }
    CHECK(number > 2);
}

// There is room for one executor, so the jobs take turns.
static void test_little_memory(void) {
    flacuda_stats stats;
    act_out("memory", 50 * MIB + 4 * GPU_JOB_BYTES);
    flacuda_context *context = make_context(FLACUDA_BACKEND_CUDA, 2);
    check_encodes(context);
    flacuda_context_destroy(context);
    CHECK_OK(encode_from_device(FLACUDA_BACKEND_CUDA, &stats));
}

// The executor starts with 10 MiB for frames and all the rest for scratch.
static void test_frames_outgrow_their_room(void) {
    act_out("memory", 24 * MIB);
    flacuda_context *context = make_context(FLACUDA_BACKEND_CUDA, 2);
    check_encodes(context);
    flacuda_context_destroy(context);
}

static void test_failure_between_jobs(void) {
    act_out("sync", 4); // each of the two jobs waits for its kernels, then for its copy
    flacuda_context *context = auto_with_gpu_started();
    check_encodes(context);
    const flacuda_stats stats = stats_of(context);
    CHECK(stats.gpu_pcm_bytes > 0 && stats.cpu_pcm_bytes > 0 && stats.gpu_problem);
    flacuda_context_destroy(context);
}

static void prepare_audio(enum signal_kind kind, struct audio_format format, size_t samples) {
    audio = make_audio(kind, format, samples, 1);
    flacuda_context *cpu = make_context(FLACUDA_BACKEND_CPU, 1);
    expected = encode(cpu, &audio, NULL, NULL);
    output = output_for(&audio, NULL, NULL);
    flacuda_context_destroy(cpu);
}

static void free_audio(void) {
    free(audio.values);
    free(expected.data);
    free(output.data);
}

int main(void) {
    prepare_audio(SIGNAL_MUSIC, CD, 5000);
    test_unusable_gpus();
    test_failure_at_every_point("call");
    test_failure_at_every_point("sync");
    test_full_memory();
    test_failure_to_pin();
    test_clips_on_the_device();
    test_failure_with_clips_on_the_device("launch");
    test_failure_with_clips_on_the_device("sync");
    free_audio();

    prepare_audio(SIGNAL_MUSIC, CD, GPU_JOB_BYTES / SAMPLE_BYTES(CD) + 5000);
    test_little_memory();
    test_failure_between_jobs();
    free_audio();

    prepare_audio(SIGNAL_SILENCE, (struct audio_format){44100, 1, 8}, GPU_JOB_BYTES);
    test_frames_outgrow_their_room();
    free_audio();
    return 0;
}
