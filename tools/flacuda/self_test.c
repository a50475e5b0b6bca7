#include "self_test.h"

#include "allocate.h"
#include "devices.h"
#include "round_trip.h"

enum { RECORDING_COUNT = 5 };

struct test {
    FILE *report;
    int first_level, last_level;
    struct recording recordings[RECORDING_COUNT]; // the first is the one that is timed
};

// The CPU decodes again any frame that a GPU refuses, which would hide a fault.
static const char *check_gpu_did_all(flacuda_context *context) {
    flacuda_stats stats = {.size = sizeof stats};
    if (flacuda_get_stats(context, &stats) != FLACUDA_OK)
        return flacuda_error_message();
    return stats.gpu_name && stats.cpu_pcm_bytes ? "the GPU could not decode sound frames" : NULL;
}

static bool check(struct test *test, flacuda_context *context, struct recording *recording,
                  int level, size_t copies, struct timing *timing) {
    const char *fault = round_trip(context, recording, level, copies, timing);
    if (!fault)
        fault = check_gpu_did_all(context);
    if (fault)
        fprintf(test->report, "  FAILED at level %d, on %s: %s\n", level, recording->name, fault);
    return !fault;
}

// A larger batch follows each that was quick, so that a fast device is filled and a slow one is not
// kept waiting. The largest comes twice, since the first time it also takes memory.
static bool measure_speed(struct test *test, flacuda_context *context, int level) {
    static const size_t batches[] = {1, 8, 64, 256, 256};
    const double quick_seconds = 0.2;
    struct recording *recording = &test->recordings[0];
    struct timing timing = {0};
    double megabytes = 0;
    for (size_t i = 0; i < COUNT_OF(batches) && timing.encoding + timing.decoding < quick_seconds;
         i++) {
        if (!check(test, context, recording, level, batches[i], &timing))
            return false;
        megabytes = 1e-6 * (double)(batches[i] * recording->pcm_bytes);
    }
    fprintf(test->report, "  level %2d: encodes %.1f MB/s and decodes %.1f MB/s, on %.1f MB\n",
            level, megabytes / timing.encoding, megabytes / timing.decoding, megabytes);
    fflush(test->report);
    return true;
}

static bool test_level(struct test *test, flacuda_context *context, int level) {
    for (size_t i = 0; i < RECORDING_COUNT; i++)
        if (!check(test, context, &test->recordings[i], level, 1, &(struct timing){0}))
            return false;
    const bool is_timed = level == 5 || level == 8 || level == test->last_level;
    return !is_timed || measure_speed(test, context, level);
}

// It stops at the first fault, after which a GPU may be unable to do anything.
static bool test_device(struct test *test, flacuda_backend backend, int device) {
    const flacuda_context_options options = {
        .size = sizeof options, .backend = backend, .device = device};
    flacuda_context *context;
    fflush(test->report); // so that a hang or a crash shows where it happened
    if (flacuda_context_create(&options, &context) != FLACUDA_OK) {
        fprintf(test->report, "  FAILED to start: %s\n", flacuda_error_message());
        return false;
    }
    bool passed = true;
    for (int level = test->first_level; passed && level <= test->last_level; level++)
        passed = test_level(test, context, level);
    if (passed)
        fputs("  passed\n", test->report);
    flacuda_context_destroy(context);
    return passed;
}

// Returns how many GPUs there are.
static int describe_driver(FILE *report) {
    int count, major, minor;
    if (flacuda_device_count(&count) != FLACUDA_OK ||
        flacuda_get_driver_version(&major, &minor) != FLACUDA_OK) {
        fprintf(report, "No GPU can be tested: %s\n", flacuda_error_message());
        return 0;
    }
    fprintf(report, "NVIDIA driver for CUDA %d.%d\n", major, minor);
    return count;
}

static void describe_test(const struct test *test) {
    if (test->first_level == test->last_level)
        fprintf(test->report, "Testing level %d", test->first_level);
    else
        fprintf(test->report, "Testing levels %d to %d", test->first_level, test->last_level);
    for (size_t i = 0; i < RECORDING_COUNT; i++)
        fprintf(test->report, "%s %s", i ? "," : " on", test->recordings[i].name);
    fputc('\n', test->report);
}

// The CPU goes first, since its bytes are the reference.
static bool test_devices(struct test *test, int gpu_count) {
    fputs("\nCPU\n", test->report);
    bool passed = test_device(test, FLACUDA_BACKEND_CPU, 0);
    for (int device = 0; device < gpu_count; device++) {
        fputs("GPU ", test->report);
        if (describe_device(test->report, device) != FLACUDA_OK)
            fprintf(test->report, "%d\n", device); // starting it fails too, and says why
        passed &= test_device(test, FLACUDA_BACKEND_CUDA, device);
    }
    return passed;
}

bool self_test(FILE *report, int first_level, int last_level) {
    // No length is a whole number of blocks.
    struct test test = {report,
                        first_level,
                        last_level,
                        {generate_recording("CD audio", 44100, 2, 16, 100000),
                         generate_recording("24-bit 96 kHz", 96000, 2, 24, 20000),
                         generate_recording("mono 16 kHz", 16000, 1, 16, 30001),
                         generate_recording("5.1 surround", 48000, 6, 24, 10000),
                         generate_recording("32-bit", 192000, 2, 32, 9000)}};
    fprintf(report, "flacuda %s for %s\n", flacuda_version(), SYSTEM_NAME);
    const int gpu_count = describe_driver(report);
    describe_test(&test);
    const bool passed = test_devices(&test, gpu_count);
    fprintf(report, "\nVerdict: %s\n",
            !passed     ? "FAILED"
            : gpu_count ? "passed"
                        : "passed on the CPU; no GPU was tested");
    for (size_t i = 0; i < RECORDING_COUNT; i++)
        free_recording(&test.recordings[i]);
    return passed;
}
