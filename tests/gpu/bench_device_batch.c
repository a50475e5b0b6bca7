// Times flacuda_encode_device_batch on ten-second 16 kHz clips, and holds each run's bytes to the
// CPU back end's. Usage: bench_device_batch [CLIPS [float]]
#include <sys/mman.h>

#include "caller.h"
#include "os/thread.h"

enum { CLIP_SAMPLES = 160000, DISTINCT_CLIPS = 16, RUNS = 3 };
static const struct audio_format SPEECH = {16000, 1, 16};

static struct caller caller;

static uint8_t *make_clips(const flacuda_format *format, size_t clip_bytes, size_t count) {
    uint8_t *pcm = malloc(GREATER(count, DISTINCT_CLIPS) * clip_bytes);
    CHECK(pcm);
    int32_t *values = signal_values(SIGNAL_MUSIC, SPEECH, DISTINCT_CLIPS * CLIP_SAMPLES, 1);
    for (size_t i = 0; i < DISTINCT_CLIPS * CLIP_SAMPLES; i++) {
        if (format->sample_type == FLACUDA_SAMPLE_FLOAT32)
            ((float *)pcm)[i] = (float)values[i] / 32768;
        else
            ((int16_t *)pcm)[i] = (int16_t)values[i];
    }
    free(values);
    for (size_t i = DISTINCT_CLIPS; i < count; i++)
        memcpy(pcm + i * clip_bytes, pcm + i % DISTINCT_CLIPS * clip_bytes, clip_bytes);
    return pcm;
}

// The outputs are one fresh mapping, so that the first run pays for their page faults.
static flacuda_clip *list_clips(const flacuda_format *format, const uint8_t *pcm, size_t clip_bytes,
                                size_t count) {
    size_t bound;
    CHECK_OK(flacuda_encode_bound(format, NULL, NULL, CLIP_SAMPLES, &bound));
    flacuda_clip *clips = calloc(count, sizeof *clips);
    uint8_t *outputs =
        mmap(NULL, count * bound, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(clips && outputs != MAP_FAILED);
    for (size_t i = 0; i < count; i++)
        clips[i] = (flacuda_clip){.size = sizeof *clips,
                                  .pcm = pcm + i * clip_bytes,
                                  .samples = CLIP_SAMPLES,
                                  .output = outputs + i * bound,
                                  .output_capacity = bound};
    return clips;
}

static void free_clips(flacuda_clip *clips, size_t count) {
    munmap(clips[0].output, count * clips[0].output_capacity);
    free(clips);
}

// Returns the bytes of FLAC.
static size_t check_outputs(const flacuda_clip *clips, size_t count, const flacuda_clip *expected) {
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const flacuda_clip *twin = &expected[i % DISTINCT_CLIPS];
        CHECK(clips[i].output_bytes == twin->output_bytes &&
              memcmp(clips[i].output, twin->output, twin->output_bytes) == 0);
        bytes += twin->output_bytes;
    }
    return bytes;
}

static void time_run(flacuda_context *context, const flacuda_format *format, flacuda_clip *clips,
                     size_t count, const flacuda_clip *expected, const char *outputs) {
    const double start = monotonic_seconds();
    CHECK_OK(flacuda_encode_device_batch(context, format, NULL, clips, count, caller.stream));
    const double seconds = monotonic_seconds() - start;
    printf("%zu clips to %zu bytes in %s outputs: %.4f s\n", count,
           check_outputs(clips, count, expected), outputs, seconds);
}

int main(int argc, char **argv) {
    const size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 10000;
    const bool is_float = argc > 2 && strcmp(argv[2], "float") == 0;
    CHECK_THAT(count > 0 && argc <= 2 + is_float, "usage: %s [CLIPS [float]]", argv[0]);
    const flacuda_format format = {.size = sizeof format,
                                   .sample_rate = SPEECH.sample_rate,
                                   .channels = SPEECH.channels,
                                   .bits_per_sample = SPEECH.bits,
                                   .sample_type =
                                       is_float ? FLACUDA_SAMPLE_FLOAT32 : FLACUDA_SAMPLE_INT16};
    const size_t clip_bytes = CLIP_SAMPLES * (is_float ? sizeof(float) : sizeof(int16_t));
    caller = caller_open(count * clip_bytes);
    flacuda_context *cpu = make_context(FLACUDA_BACKEND_CPU, 0);
    flacuda_context *cuda = make_context(FLACUDA_BACKEND_CUDA, 0);

    uint8_t *pcm = make_clips(&format, clip_bytes, count);
    caller_upload(&caller, pcm, count * clip_bytes);
    flacuda_clip *expected = list_clips(&format, pcm, clip_bytes, DISTINCT_CLIPS);
    CHECK_OK(flacuda_encode_batch(cpu, &format, NULL, expected, DISTINCT_CLIPS));

    for (int run = 0; run < RUNS; run++) {
        flacuda_clip *clips = list_clips(&format, caller.memory, clip_bytes, count);
        time_run(cuda, &format, clips, count, expected, "fresh");
        time_run(cuda, &format, clips, count, expected, "reused");
        free_clips(clips, count);
    }
    free_clips(expected, DISTINCT_CLIPS);
    free(pcm);
    flacuda_context_destroy(cuda);
    flacuda_context_destroy(cpu);
    caller_close(&caller);
    return 0;
}
