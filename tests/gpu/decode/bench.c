// Times the GPU's decoder on the frames of FLAC files, and holds its results to the CPU's. Files
// whose format is not the first one's are left out. Usage: bench_gpu_decode FILE...
#include "engine/tuning.h"
#include "frame_list.h"
#include "os/pages.h"
#include "os/thread.h"
#include "rig.h"

enum { MOST_FRAMES = 10000, MOST_FILES = 64, RUNS = 21 };
#define ROOM (256 * MIB) // for the FLAC of the jobs in flight, and again for their PCM

static struct failure failure;
static struct caller caller;
static uint8_t *host;     // pinned, and laid out as the caller's memory is: the FLAC, then the PCM
static uint8_t *expected; // what the PCM should be
static struct decode_job files[MOST_FILES];
static size_t file_count;

static void add_file(const char *path) {
    FILE *file = fopen(path, "rb");
    CHECK_THAT(file && file_count < MOST_FILES, "cannot take %s", path);
    const size_t bytes = fread(host, 1, ROOM, file);
    uint8_t *flac = malloc(bytes);
    CHECK(flac && feof(file) && fclose(file) == 0);
    struct decode_job job = list_frames(memcpy(flac, host, bytes), bytes);
    struct cpu_decoder *cpu = cpu_decoder_create(best_isa());
    job.pcm.bytes = malloc(job.pcm_bytes);
    job.verdicts = calloc(job.frame_count, sizeof *job.verdicts);
    CHECK_DONE(cpu && job.pcm.bytes && job.verdicts && cpu_decode(cpu, &job, &failure));
    cpu_decoder_destroy(cpu);
    files[file_count] = job;
    file_count +=
        job.format.channels == files->format.channels && job.format.bits == files->format.bits;
}

// Jobs take the files' frames in turn, and begin again after the last.
struct dealer {
    size_t file, frame;
    size_t flac_bytes, pcm_bytes; // dealt so far
};

static struct decode_job deal_job(struct dealer *dealer, uint32_t most_frames, size_t most_bytes) {
    struct coded_frame *frames = calloc(most_frames, sizeof *frames);
    struct decode_job job = {.format = files->format,
                             .frames = frames,
                             .verdicts = calloc(most_frames, sizeof *job.verdicts),
                             .flac = {.bytes = host + dealer->flac_bytes},
                             .pcm = {.bytes = host + ROOM + dealer->pcm_bytes}};
    CHECK(frames && job.verdicts);
    while (job.frame_count < most_frames && job.pcm_bytes < most_bytes) {
        const struct decode_job *file = &files[dealer->file];
        struct coded_frame frame = file->frames[dealer->frame];
        memcpy(job.flac.bytes + job.flac_bytes, file->flac.bytes + frame.offset, frame.bytes);
        const size_t pcm_bytes = frame.kept * SAMPLE_BYTES(job.format);
        memcpy(expected + dealer->pcm_bytes + job.pcm_bytes, file->pcm.bytes + frame.pcm_offset,
               pcm_bytes);
        frame.offset = (uint32_t)job.flac_bytes;
        frame.pcm_offset = (uint32_t)job.pcm_bytes;
        frames[job.frame_count++] = frame;
        job.flac_bytes += frame.bytes;
        job.pcm_bytes += pcm_bytes;
        if (++dealer->frame == file->frame_count) {
            dealer->frame = 0;
            dealer->file = (dealer->file + 1) % file_count;
        }
    }
    dealer->flac_bytes += ROUND_UP(job.flac_bytes, 256);
    dealer->pcm_bytes += ROUND_UP(job.pcm_bytes, 256);
    return job;
}

static struct decode_job on_device(struct decode_job job) {
    job.flac = (struct buffer){caller.memory + (job.flac.bytes - host), true};
    job.pcm = (struct buffer){caller.memory + (job.pcm.bytes - host), true};
    return job;
}

static void upload_flac(const struct dealer *dealer) {
    caller_upload(&caller, host, dealer->flac_bytes);
    caller_wait(&caller);
}

// Checks what the jobs left on the device.
static void check_and_free(struct decode_job *jobs, size_t count, const struct dealer *dealer) {
    caller_download(&caller, host, ROOM + dealer->pcm_bytes);
    for (struct decode_job *job = jobs; job < jobs + count; job++) {
        for (uint32_t i = 0; i < job->frame_count; i++)
            CHECK(job->verdicts[i] == job->frames[i].bytes);
        CHECK(memcmp(job->pcm.bytes, expected + (job->pcm.bytes - host - ROOM), job->pcm_bytes) ==
              0);
        free(job->verdicts);
        free((void *)job->frames);
    }
}

static struct gpu_executor *make_executor(bool time_stages) {
    struct gpu_executor *executor =
        gpu_executor_create(caller.gpu, GPU_JOB_BYTES, time_stages, &failure);
    CHECK_DONE(executor);
    return executor;
}

static int compare_times(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

static double median_seconds(struct gpu_executor *executor, struct decode_job job) {
    double seconds[RUNS];
    for (int run = 0; run < RUNS; run++) {
        const double start = monotonic_seconds();
        CHECK_DONE(run_on_gpu(executor, &job, &failure));
        seconds[run] = monotonic_seconds() - start;
    }
    qsort(seconds, RUNS, sizeof *seconds, compare_times);
    return seconds[RUNS / 2];
}

static void time_one_job(uint32_t frames) {
    struct dealer dealer = {0};
    struct decode_job job = deal_job(&dealer, frames, ROOM - 4 * MIB);
    upload_flac(&dealer);
    struct gpu_executor *plain = make_executor(false), *timed = make_executor(true);
    const double through_host = median_seconds(plain, job);
    const double seconds = median_seconds(plain, on_device(job));
    median_seconds(timed, on_device(job));
    printf("%5u frames: %4.0f us, %5.1f GB/s (host to host %4.0f us);", job.frame_count,
           seconds * 1e6, job.pcm_bytes / seconds / 1e9, through_host * 1e6);
    for (int stage = 0; stage < GPU_STAGE_COUNT; stage++)
        if (gpu_executor_stage_seconds(timed, stage) > 0)
            printf(" %s %.0f", gpu_stage_name(stage),
                   gpu_executor_stage_seconds(timed, stage) / RUNS * 1e6);
    printf("\n");
    gpu_executor_destroy(timed);
    gpu_executor_destroy(plain);
    check_and_free(&job, 1, &dealer);
}

// Each executor gets its job again as soon as it has finished it. Returns GB/s.
static double keep_busy(struct gpu_executor **executors, struct decode_job *jobs) {
    size_t bytes = 0;
    const double start = monotonic_seconds();
    for (int run = 0; run <= RUNS; run++)
        for (int i = 0; i < MAX_EXECUTORS; i++) {
            CHECK_DONE(run == 0 || gpu_decode_wait(executors[i], &jobs[i], &failure));
            CHECK_DONE(run == RUNS || gpu_decode_submit(executors[i], &jobs[i], &failure));
            bytes += run ? jobs[i].pcm_bytes : 0;
        }
    return bytes / (monotonic_seconds() - start) / 1e9;
}

static void time_jobs_in_flight(size_t job_bytes) {
    struct dealer dealer = {0};
    struct gpu_executor *executors[MAX_EXECUTORS];
    struct decode_job jobs[MAX_EXECUTORS], device_jobs[MAX_EXECUTORS];
    for (int i = 0; i < MAX_EXECUTORS; i++) {
        executors[i] = make_executor(false);
        jobs[i] = deal_job(&dealer, 10 * MOST_FRAMES, job_bytes);
        device_jobs[i] = on_device(jobs[i]);
    }
    upload_flac(&dealer);
    keep_busy(executors, jobs); // to warm up
    const double through_host = keep_busy(executors, jobs);
    printf("%d jobs of %2zu MiB in flight: %5.1f GB/s (host to host %4.1f)\n", MAX_EXECUTORS,
           job_bytes / MIB, keep_busy(executors, device_jobs), through_host);
    for (int i = 0; i < MAX_EXECUTORS; i++)
        gpu_executor_destroy(executors[i]);
    check_and_free(jobs, MAX_EXECUTORS, &dealer);
}

int main(int argc, char **argv) {
    CHECK_THAT(argc > 1, "usage: %s FILE...", argv[0]);
    caller = caller_open(2 * ROOM);
    host = pages_map(2 * ROOM, 2 * ROOM);
    expected = pages_map(ROOM, ROOM);
    CHECK_DONE(host && expected && gpu_pin(caller.gpu, host, 2 * ROOM, &failure));
    for (int i = 1; i < argc; i++)
        add_file(argv[i]);
    printf("%s, %zu files of %u channels and %u bits: PCM from device memory to device memory\n",
           gpu_name(caller.gpu), file_count, files->format.channels, files->format.bits);
    const uint32_t frame_counts[] = {256, 1024, 4096, MOST_FRAMES};
    for (size_t i = 0; i < COUNT_OF(frame_counts); i++)
        time_one_job(frame_counts[i]);
    for (size_t bytes = 4 * MIB; bytes <= 16 * MIB; bytes *= 2)
        time_jobs_in_flight(bytes);
    gpu_unpin(caller.gpu, host);
    caller_close(&caller);
    return 0;
}
