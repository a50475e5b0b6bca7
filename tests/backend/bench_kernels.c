// Times the GPU back end alone, below the public API: each kernel by CUDA events, then whole jobs
// from device memory to device memory and from pinned memory to pinned memory, then those jobs'
// copies alone. No MD5 is taken.
//
// usage: bench_kernels AUDIO_FILE [LEVEL [JOB_MIB [EXECUTORS [JOBS]]]]
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/portable.h"
#include "check.h"
#include "container/input.h"
#include "gpu/device.h"
#include "gpu/encode_job.h"
#include "gpu/executor.h"
#include "os/thread.h"

static struct failure failure;
#define REQUIRE(call) CHECK_THAT(call, "%s", failure.message)

// One executor's job. Together they hold more than the GPU's cache.
struct station {
    struct gpu_executor *executor;
    struct encode_job job;
    struct segment segment;
    uint8_t *pinned, *on_device; // the PCM, then the output
    struct thread thread;
    int jobs;
};

static size_t pcm_bytes(const struct station *station) {
    return station->segment.samples * SAMPLE_BYTES(station->job.plan.format);
}

// Plays the input in a loop, from its start.
static void fill(struct input *input, uint8_t *pcm, size_t samples) {
    const struct input_facts *facts = input_facts(input);
    const size_t width = SAMPLE_BYTES(facts->format);
    CHECK_THAT(facts->random_access && facts->samples, "the audio must be a WAV or AIFF file");
    for (size_t done = 0, got; done < samples; done += got)
        REQUIRE(input_read(input, 0, LESSER(samples - done, facts->samples), pcm + done * width,
                           &got, &failure));
}

static void set_up(struct station *station, struct gpu *gpu, struct input *input,
                   const struct plan *plan, size_t job_bytes) {
    const size_t samples = job_bytes / SAMPLE_BYTES(plan->format) / plan->span * plan->span;
    const size_t bytes = job_bytes + plan_max_bytes(plan, samples) + JOB_BUFFER_SLACK;
    station->segment.samples = (uint32_t)samples;
    station->job = (struct encode_job){
        .plan = *plan,
        .segments = &station->segment,
        .segment_count = 1,
        .device_layout.is_canonical = true,
        .frames = calloc(plan_max_frames(plan, samples), sizeof(struct frame_entry))};
    station->pinned = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(samples && station->job.frames && station->pinned != MAP_FAILED);
    madvise(station->pinned, bytes, MADV_HUGEPAGE);
    fill(input, station->pinned, samples);
    REQUIRE(gpu_pin(gpu, station->pinned, bytes, &failure));

    const struct cuda_driver *cuda = gpu_driver(gpu);
    CUdeviceptr memory;
    CHECK(cuda->cuMemAlloc(&memory, bytes) == CUDA_SUCCESS);
    CHECK(cuda->cuMemcpyHtoDAsync(memory, station->pinned, job_bytes, NULL) == CUDA_SUCCESS);
    CHECK(cuda->cuStreamSynchronize(NULL) == CUDA_SUCCESS);
    station->on_device = (uint8_t *)(uintptr_t)memory; // NOLINT(performance-no-int-to-ptr)
}

static void *run_station(void *argument) {
    struct station *station = argument;
    struct failure why;
    for (int i = 0; i < station->jobs; i++)
        CHECK_THAT(gpu_encode_submit(station->executor, &station->job, &why) &&
                       gpu_encode_wait(station->executor, &station->job, &why),
                   "%s", why.message);
    return NULL;
}

// Shares so many jobs among the executors, and returns the PCM's GB/s. Each has a thread, since the
// host takes checksums of what it sends and gets.
static double run(struct station *stations, int executors, int jobs, size_t job_bytes,
                  bool on_device) {
    const double start = monotonic_seconds();
    for (int i = 0; i < executors; i++) {
        struct station *station = &stations[i];
        uint8_t *memory = on_device ? station->on_device : station->pinned;
        station->segment.pcm = (struct buffer){memory, on_device};
        station->job.output = (struct buffer){memory + job_bytes, on_device};
        station->jobs = (jobs + i) / executors;
        REQUIRE(thread_start(&station->thread, run_station, station, &failure));
    }
    for (int i = 0; i < executors; i++)
        thread_join(&stations[i].thread);
    return (double)pcm_bytes(stations) * jobs / (monotonic_seconds() - start) / 1e9;
}

// What PCIe allows: the same bytes go in and out at once, and no kernel runs.
static double copy_alone(const struct cuda_driver *cuda, struct station *station, int jobs) {
    CUstream inward = station->executor->stream, outward;
    CHECK(cuda->cuStreamCreate(&outward, CU_STREAM_NON_BLOCKING) == CUDA_SUCCESS);
    const size_t in = pcm_bytes(station), out = station->segment.flac_bytes;
    const CUdeviceptr device = (CUdeviceptr)station->on_device;
    const double start = monotonic_seconds();
    for (int i = 0; i < jobs; i++) {
        CHECK(cuda->cuMemcpyHtoDAsync(device, station->pinned, in, inward) == CUDA_SUCCESS);
        CHECK(cuda->cuMemcpyDtoHAsync(station->pinned + in, device + in, out, outward) ==
              CUDA_SUCCESS);
    }
    CHECK(cuda->cuStreamSynchronize(inward) == CUDA_SUCCESS);
    CHECK(cuda->cuStreamSynchronize(outward) == CUDA_SUCCESS);
    return (double)in * jobs / (monotonic_seconds() - start) / 1e9;
}

static void time_kernels(struct station *station, struct gpu *gpu, int jobs, size_t job_bytes) {
    REQUIRE(station->executor = gpu_executor_create(gpu, 2 * job_bytes, true, &failure));
    double warm_up[GPU_STAGE_COUNT], total = 0;
    run(station, 1, 1, job_bytes, true);
    for (int stage = 0; stage < GPU_STAGE_COUNT; stage++)
        warm_up[stage] = gpu_executor_stage_seconds(station->executor, stage);
    run(station, 1, jobs, job_bytes, true);
    printf("microseconds a job:");
    for (int stage = 0; stage < GPU_STAGE_COUNT; stage++) {
        const double seconds =
            (gpu_executor_stage_seconds(station->executor, stage) - warm_up[stage]) / jobs;
        total += seconds;
        if (seconds > 0)
            printf(" %s %.0f,", gpu_stage_name(stage), seconds * 1e6);
    }
    printf(" all %.0f\nkernels, one at a time %.1f GB/s; ", total * 1e6,
           (double)pcm_bytes(station) / total / 1e9);
    gpu_executor_destroy(station->executor);
}

static int argument(int count, char **words, int index, int fallback) {
    return index < count ? (int)strtol(words[index], NULL, 10) : fallback;
}

int main(int count, char **words) {
    enum { MAX_EXECUTORS = 32 };
    static struct station stations[MAX_EXECUTORS];
    flacuda_settings settings;
    flacuda_settings_init(&settings, sizeof settings);
    settings.level = argument(count, words, 2, settings.level);
    const size_t job_bytes = (size_t)argument(count, words, 3, 64) << 20;
    const int executors = argument(count, words, 4, 3), jobs = argument(count, words, 5, 90);
    CHECK_THAT(count > 1 && executors > 0 && executors <= MAX_EXECUTORS && jobs >= executors,
               "usage: bench_kernels AUDIO_FILE [LEVEL [JOB_MIB [EXECUTORS [JOBS]]]]");

    const int fd = open(words[1], O_RDONLY);
    CHECK_THAT(fd >= 0, "cannot open %s", words[1]);
    struct input *input = input_open((struct file){fd}, &(struct input_options){0}, &failure);
    struct plan plan;
    REQUIRE(input && plan_make(&plan, input_facts(input)->format, &settings, &failure));
    struct gpu *gpu = gpu_open(0, &failure);
    REQUIRE(gpu && gpu_enter(gpu, &failure));
    for (int i = 0; i < executors; i++)
        set_up(&stations[i], gpu, input, &plan, job_bytes);
    input_close(input);
    close(fd);

    time_kernels(stations, gpu, DIVIDE_UP(jobs, 10), job_bytes);
    for (int i = 0; i < executors; i++)
        REQUIRE(stations[i].executor = gpu_executor_create(gpu, job_bytes, false, &failure));
    run(stations, executors, executors, job_bytes, false);
    printf("device to device %.1f GB/s; ", run(stations, executors, jobs, job_bytes, true));
    printf("pinned to pinned %.1f GB/s; ", run(stations, executors, jobs, job_bytes, false));
    printf("its copies alone %.1f GB/s; ratio %.3f\n", copy_alone(gpu_driver(gpu), stations, jobs),
           (double)stations->segment.flac_bytes / (double)pcm_bytes(stations));
}
