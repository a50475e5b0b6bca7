// When the engine starts a GPU, how it shares out the executors, and what it does when they fail.
// The linker replaces the GPU with one that encodes on the CPU and fails on request.
#include <semaphore.h>
#include <sys/resource.h>

#include "engine/context.h"
#include "support.h"

struct gpu_executor {
    struct cpu_encoder *encoder;
    struct encode_job *job;
};

enum step { NO_STEP, OPEN, PIN, CREATE, SUBMIT, WAIT, STEP_COUNT };

static enum step failing_step;
static atomic_int successes_left; // before that step starts to fail
static atomic_int resources;      // GPUs, pins and executors not yet given back
static sem_t may_open;

static bool succeeds(enum step step, struct failure *failure) {
    return step != failing_step || atomic_fetch_sub(&successes_left, 1) > 0 ||
           fail(failure, FLACUDA_ERROR_DEVICE, "as planned");
}

static bool acquires(enum step step, struct failure *failure) {
    const bool ok = succeeds(step, failure);
    resources += ok;
    return ok;
}

WRAP(struct gpu *, gpu_open, (int index, struct failure *failure)) {
    CHECK(index == 0 && sem_wait(&may_open) == 0);
    return acquires(OPEN, failure) ? (struct gpu *)&resources : NULL;
}

WRAP(void, gpu_close, (struct gpu * gpu)) {
    CHECK(gpu && --resources == 0);
}

WRAP(const char *, gpu_name, (const struct gpu *gpu)) {
    CHECK(gpu);
    return "Pretend GPU";
}

WRAP(bool, gpu_pin, (struct gpu * gpu, void *memory, size_t bytes, struct failure *failure)) {
    CHECK(gpu && ((uintptr_t)memory | bytes) % 4096 == 0);
    return acquires(PIN, failure);
}

WRAP(void, gpu_unpin, (struct gpu * gpu, void *memory)) {
    CHECK(gpu && memory);
    resources--;
}

WRAP(struct gpu_executor *, gpu_executor_create,
     (struct gpu * gpu, size_t pcm_bytes, bool time_stages, struct failure *failure)) {
    CHECK(gpu && pcm_bytes && !time_stages);
    if (!acquires(CREATE, failure))
        return NULL;
    struct gpu_executor *executor = malloc(sizeof *executor);
    CHECK(executor);
    *executor = (struct gpu_executor){.encoder = cpu_encoder_create(best_isa())};
    return executor;
}

WRAP(void, gpu_executor_destroy, (struct gpu_executor * executor)) {
    CHECK(!executor->job);
    cpu_encoder_destroy(executor->encoder);
    free(executor);
    resources--;
}

WRAP(bool, gpu_encode_submit,
     (struct gpu_executor * executor, struct encode_job *job, struct failure *failure)) {
    CHECK(!executor->job && job->segment_count > 0);
    executor->job = succeeds(SUBMIT, failure) ? job : NULL;
    return executor->job != NULL;
}

WRAP(bool, gpu_encode_wait,
     (struct gpu_executor * executor, struct encode_job *job, struct failure *failure)) {
    CHECK(job == executor->job);
    executor->job = NULL;
    return succeeds(WAIT, failure) && cpu_encode(executor->encoder, job, failure);
}

static struct audio audio;
static flacuda_settings settings;
static struct output expected, output;

static flacuda_stats stats_of(flacuda_context *context) {
    flacuda_stats stats = {.size = sizeof stats};
    CHECK_OK(flacuda_get_stats(context, &stats));
    return stats;
}

static void check_encodes(flacuda_context *context) {
    CHECK_OK(encode_into(context, &audio, &settings, NULL, &output));
    CHECK(same_bytes(output, expected));
}

static void finish_with(flacuda_context *context) {
    flacuda_context_destroy(context);
    CHECK(resources == 0);
    failing_step = NO_STEP;
}

// The first run ends while the GPU is still starting; the second has the GPU, for better or worse.
static void test_auto(enum step step, int successes) {
    failing_step = step;
    successes_left = successes;
    flacuda_context *context = make_context(FLACUDA_BACKEND_AUTO, 3);
    context->accelerator.seconds_forgone = 2 * GPU_PATIENCE_SECONDS;
    check_encodes(context);
    const flacuda_stats before = stats_of(context);
    CHECK(!before.gpu_name && !before.gpu_problem && before.gpu_pcm_bytes == 0);

    sem_post(&may_open);
    accelerator_settle(&context->accelerator);
    check_encodes(context);
    const flacuda_stats after = stats_of(context);
    CHECK(after.cpu_pcm_bytes + after.gpu_pcm_bytes == 2 * before.cpu_pcm_bytes);
    CHECK((after.gpu_name != NULL) == (step != OPEN));
    // One executor is enough to go on with.
    if (step == NO_STEP || (step == CREATE && successes > 0))
        CHECK(!after.gpu_problem && after.cpu_pcm_bytes == before.cpu_pcm_bytes);
    else
        CHECK(after.gpu_problem && strcmp(after.gpu_problem, "as planned") == 0);
    finish_with(context);
}

static void test_cuda_never_falls_back(enum step step) {
    sem_post(&may_open);
    flacuda_context *context = make_context(FLACUDA_BACKEND_CUDA, 3);
    failing_step = step;
    successes_left = step == CREATE ? 0 : 1;
    CHECK_FAILS(encode_into(context, &audio, &settings, NULL, &output), FLACUDA_ERROR_DEVICE,
                "as planned");
    failing_step = NO_STEP;
    check_encodes(context);
    CHECK(stats_of(context).cpu_pcm_bytes == 0);
    CHECK_THAT(context->accelerator.executors[0], "a passing fault cost the context its executors");
    finish_with(context);
}

static bool starts_for_files(rlim_t descriptors) {
    struct rlimit old;
    CHECK(getrlimit(RLIMIT_NOFILE, &old) == 0);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){descriptors, old.rlim_max}) == 0);
    flacuda_context *context = make_context(FLACUDA_BACKEND_AUTO, 3);
    context->accelerator.seconds_forgone = 2 * GPU_PATIENCE_SECONDS;
    const flacuda_raw_format raw = {sizeof raw, 8000, 1, .bits_per_sample = 16};
    const flacuda_file_options options = {sizeof options, .raw = &raw,
                                          .until = {1000, .origin = FLACUDA_ORIGIN_START}};
    const flacuda_file file = {sizeof file, "/dev/zero", "/dev/null"};
    CHECK_OK(flacuda_encode_files(context, NULL, &options, &file, 1));

    struct rlimit after;
    CHECK(getrlimit(RLIMIT_NOFILE, &after) == 0 && after.rlim_cur == descriptors);
    CHECK(setrlimit(RLIMIT_NOFILE, &old) == 0);
    const bool started = context->accelerator.state != ACCELERATOR_OFF;
    if (started)
        sem_post(&may_open);
    finish_with(context);
    return started;
}

static void test_the_gpu_takes_no_descriptors_from_files(void) {
    CHECK(starts_for_files(256));
    CHECK(!starts_for_files(64));
}

static bool pays(double megabytes, double longest_hashed_megabytes, unsigned threads) {
    const struct accelerator fresh = {0};
    const struct workload work = {.bytes = 1e6 * megabytes,
                                  .weighted_bytes = 1e6 * megabytes,
                                  .longest_hashed = 1e6 * longest_hashed_megabytes};
    return accelerator_pays(&fresh, &work, threads);
}

static void test_what_repays_the_start(void) {
    CHECK_THAT(!pays(40, 40, 16) && !pays(40, 0, 1), "a track is over too soon");
    CHECK_THAT(!pays(4000, 4000, 16), "one long file waits for its MD5 anyway");
    CHECK(pays(4000, 0, 4) && pays(10000, 60, 16));
}

int main(void) {
    CHECK(sem_init(&may_open, 0, 0) == 0);
    const struct audio_format wide = {96000, 2, 32};
    audio = make_audio(SIGNAL_CLICKS, wide, 3 * GPU_JOB_BYTES / SAMPLE_BYTES(wide) + 1, 1);
    settings = settings_at(0);
    flacuda_context *context = make_context(FLACUDA_BACKEND_CPU, 2);
    expected = encode(context, &audio, &settings, NULL);
    output = output_for(&audio, &settings, NULL);
    flacuda_context_destroy(context);

    for (enum step step = NO_STEP; step < STEP_COUNT; step++)
        test_auto(step, 0);
    for (enum step step = PIN; step < STEP_COUNT; step++) {
        test_auto(step, 1);
        test_cuda_never_falls_back(step);
    }
    test_the_gpu_takes_no_descriptors_from_files();
    test_what_repays_the_start();

    free(output.data);
    free(expected.data);
    free(audio.values);
    return 0;
}
