// A job that meets a fault of the GPU, acted out by the stand-in, fails and names it. The stand-in
// aborts if anything of the driver's leaks.
#include "os/pages.h"
#include "rig.h"

enum { FRAMES = 4, ARRAY_BYTES = 4096 };

static struct written_stream stream;
static uint8_t *pcm;

static bool decode(struct gpu *gpu, struct gpu_executor *executor, struct failure *failure) {
    CUdeviceptr array = 0;
    if (!gpu_enter(gpu, failure))
        return false;
    bool ok = gpu_check(gpu, gpu_driver(gpu)->cuMemAlloc(&array, ARRAY_BYTES), "allocate", failure);
    uint32_t verdicts[FRAMES];
    const struct exported_range run = {.samples = 100, .array = (uint8_t *)(uintptr_t)array};
    struct decode_job job = job_for_stream(&stream, verdicts, memset(pcm, 0, stream.pcm_bytes));
    job.exports = &run;
    job.export_count = 1;
    job.export_layout = (struct clip_layout){.format = CD, .value_bytes = sizeof(int32_t)};
    ok = ok && run_on_gpu(executor, &job, failure);
    for (uint32_t i = 0; ok && i < FRAMES; i++)
        CHECK(verdicts[i] == stream.frames[i].bytes);
    CHECK(!ok || memcmp(pcm, stream.pcm, stream.pcm_bytes) == 0);
    gpu_driver(gpu)->cuMemFree(array);
    gpu_leave(gpu);
    return ok;
}

// Returns whether the fault struck before the job was done.
static bool strikes(const char *kind, unsigned number, const char *cause) {
    char fault[40];
    snprintf(fault, sizeof fault, "%s=%u", kind, number);
    CHECK(setenv("FLACUDA_STAND_IN", fault, 1) == 0);
    struct failure failure;
    struct gpu *gpu = gpu_open(0, &failure);
    const bool is_pinned = gpu && gpu_pin(gpu, pcm, HUGE_PAGE_BYTES, &failure);
    struct gpu_executor *executor =
        is_pinned ? gpu_executor_create(gpu, 256, strcmp(kind, "call") != 0, &failure) : NULL;
    const bool ok = executor && decode(gpu, executor, &failure);
    CHECK_THAT(ok || (failure.status == FLACUDA_ERROR_DEVICE && strstr(failure.message, cause)),
               "%s: %s", fault, failure.message);
    gpu_executor_destroy(executor);
    if (is_pinned)
        gpu_unpin(gpu, pcm);
    gpu_close(gpu);
    return !ok;
}

static unsigned count_strikes(const char *kind, const char *cause) {
    unsigned count = 0;
    while (strikes(kind, count + 1, cause))
        count++;
    return count;
}

int main(void) {
    stream = write_stream((struct stream_recipe){1, CD, BLOCKING_FIXED, 1024, FRAMES});
    pcm = pages_map(HUGE_PAGE_BYTES, 0);
    CHECK(pcm);
    CHECK(count_strikes("call", "the GPU failed") > 10);
    CHECK(count_strikes("launch", "the GPU failed") == 4);
    CHECK(count_strikes("sync", "the GPU failed") == 2); // the job, and its stopwatch
    CHECK(count_strikes("pin", "free some host") == 2);  // the PCM, and the tables
    CHECK(strikes("download", 100, "the GPU failed"));

    // The job's bytes fit with little to spare, or do not.
    const unsigned needed = (unsigned)(ARRAY_BYTES + stream.flac_bytes + stream.pcm_bytes);
    CHECK(!strikes("memory", needed + 2048, ""));
    CHECK(strikes("memory", needed - 2048, "memory is full"));
    pages_unmap(pcm, HUGE_PAGE_BYTES);
    free_written_stream(&stream);
    return 0;
}
