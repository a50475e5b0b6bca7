#include <stdio.h>
#include <stdlib.h>

#include "../flacuda/os/clock.h"
#include "bench.h"

static void require(flacuda_status status) {
    if (status != FLACUDA_OK)
        die(EXIT_FAILURE, "%s", flacuda_error_message());
}

// Equal clips, whose outputs lie in one allocation that starts at the first's.
static flacuda_clip *cut_clips(const struct request *request, const struct audio *audio) {
    const size_t samples = audio->samples / request->clips;
    if (samples == 0)
        die(EXIT_FAILURE, "there are more clips than samples");
    size_t bound;
    require(flacuda_encode_bound(&audio->format, &request->settings, NULL, samples, &bound));
    uint8_t *output = allocate(request->clips, bound);
    flacuda_clip *clips = allocate(request->clips, sizeof *clips);
    for (size_t i = 0; i < request->clips; i++)
        clips[i] = (flacuda_clip){.size = sizeof *clips,
                                  .pcm = audio->pcm + i * samples * audio->sample_bytes,
                                  .samples = samples,
                                  .output = output + i * bound,
                                  .output_capacity = bound};
    return clips;
}

static double time_run(flacuda_context *context, const struct request *request,
                       const struct audio *audio, flacuda_clip *clips) {
    const double start = clock_seconds();
    require(
        flacuda_encode_batch(context, &audio->format, &request->settings, clips, request->clips));
    return clock_seconds() - start;
}

static int compare_times(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void print_back_ends(flacuda_context *context) {
    flacuda_stats stats = {.size = sizeof stats};
    require(flacuda_get_stats(context, &stats));
    const double on_gpu = (double)stats.gpu_pcm_bytes, on_cpu = (double)stats.cpu_pcm_bytes;
    if (stats.gpu_name)
        printf("back end  %.0f%% on %s\n", 100 * on_gpu / (on_gpu + on_cpu), stats.gpu_name);
    else
        printf("back end  CPU\n");
    if (stats.gpu_problem)
        printf("          %s\n", stats.gpu_problem);
}

static void print_stages(flacuda_context *context, size_t runs) {
    flacuda_stage stage = {.size = sizeof stage};
    printf("\nmilliseconds a run, summed over threads or CUDA streams\n");
    for (size_t i = 0; flacuda_get_stage(context, i, &stage) == FLACUDA_OK; i++)
        printf("%10.2f  %s%s\n", 1e3 * stage.seconds / (double)runs,
               stage.is_wait  ? "waiting for "
               : stage.on_gpu ? "GPU: "
                              : "",
               stage.name);
}

void measure(const struct request *request, const struct audio *audio) {
    flacuda_clip *clips = cut_clips(request, audio);
    flacuda_context *context;
    const double start = clock_seconds();
    require(flacuda_context_create(&request->context, &context));
    time_run(context, request, audio, clips);
    const double cold = clock_seconds() - start;

    double *times = allocate(request->runs, sizeof *times);
    for (size_t i = 0; i < request->runs; i++)
        times[i] = time_run(context, request, audio, clips);
    qsort(times, request->runs, sizeof *times, compare_times);

    const double bytes = (double)(request->clips * clips[0].samples * audio->sample_bytes);
    size_t output_bytes = 0;
    for (size_t i = 0; i < request->clips; i++)
        output_bytes += clips[i].output_bytes;
    printf("audio     %.0f MB in %zu clip%s, %u-bit, %u channel%s, %u Hz\n", bytes / 1e6,
           request->clips, request->clips == 1 ? "" : "s", audio->format.bits_per_sample,
           audio->format.channels, audio->format.channels == 1 ? "" : "s",
           audio->format.sample_rate);
    printf("output    %.3f%% of that, at level %d\n", 100 * (double)output_bytes / bytes,
           request->settings.level);
    print_back_ends(context);
    printf("cold      %.0f MB/s, with the context's start\n", bytes / 1e6 / cold);
    printf("warm      %.0f MB/s, the median of %zu; the best was %.0f\n",
           bytes / 1e6 / times[request->runs / 2], request->runs, bytes / 1e6 / times[0]);
    if (request->context.time_stages)
        print_stages(context, request->runs + 1);

    flacuda_context_destroy(context);
    free(times);
    free(clips[0].output);
    free(clips);
}
