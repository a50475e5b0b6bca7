#include "check_rig.h"

#include <sys/mman.h>

#include "decode/verify.h"
#include "gpu/encode_job.h"
#include "gpu/executor.h"

struct rig rig;

static struct caller caller;
static struct gpu_executor *executor;
static struct verifier *verifier;
static uint8_t *pinned; // the PCM, then the output
static struct encode_job job;
static enum gpu_kernel check_kernel;
static uint32_t check_groups;
static struct failure failure;

void rig_open(void) {
    caller = caller_open(MEMORY_BYTES);
    verifier = verifier_create();
    pinned = mmap(NULL, MEMORY_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(verifier && pinned != MAP_FAILED);
    CHECK(gpu_pin(caller.gpu, pinned, MEMORY_BYTES, &failure) && gpu_enter(caller.gpu, &failure));
}

void rig_close(void) {
    gpu_executor_destroy(executor);
    gpu_leave(caller.gpu);
    gpu_unpin(caller.gpu, pinned);
    verifier_destroy(verifier);
    caller_close(&caller);
}

size_t hint_count(const struct pass *pass) {
    return plane_samples(pass) / HINTED_STRIP * pass->plan.format.channels;
}

void poke(const void *address, const void *from, size_t bytes) {
    device_write(caller.gpu, executor->stream, address, from, bytes);
}

void *copy_of(const void *address, size_t bytes) {
    void *copy = malloc(bytes);
    CHECK(copy);
    device_read(caller.gpu, executor->stream, copy, address, bytes);
    return copy;
}

WRAP(bool, gpu_launch,
     (struct gpu * gpu, CUstream stream, enum gpu_kernel kernel, uint32_t groups, uint32_t threads,
      const void *argument, struct failure *why)) {
    check_kernel = kernel; // the check comes last
    check_groups = groups;
    rig.pass = *(const struct pass *)argument;
    CHECK_THAT(rig.pass.starts_job, "a case must fit one pass");
    if (kernel == KERNEL_UNPACK) {
        const size_t bytes = hint_count(&rig.pass) * sizeof *rig.pass.hints;
        poke(rig.pass.hints, memset(rig.flac, NO_HINT, bytes), bytes);
    }
    return real_gpu_launch(gpu, stream, kernel, groups, threads, argument, why);
}

bool is_accepted(void) {
    if (!gpu_encode_wait(executor, &job, &failure)) {
        CHECK_THAT(strstr(failure.message, "failed its check"), "%s", failure.message);
        return false;
    }
    struct segment on_host = rig.segment;
    on_host.pcm = (struct buffer){pinned, false};
    const struct streaminfo info = plan_streaminfo(&job.plan);
    CHECK_THAT(verify_segment(verifier, &info, &on_host, &failure), "it passed, but %s",
               failure.message);
    return true;
}

bool passes_check(void) {
    memset(rig.pass.receipts, 0, rig.pass.block_count * sizeof *rig.pass.receipts);
    CHECK(real_gpu_launch(caller.gpu, executor->stream, check_kernel, check_groups, GROUP,
                          &rig.pass, &failure) &&
          executor_mark_done(executor, &failure));
    return is_accepted();
}

// Memory is tight, so that a read out of bounds is likely to leave its allocation.
void rig_encode(struct audio_format format, const flacuda_settings *settings, const uint8_t *pcm,
                uint32_t samples, bool on_device) {
    job = (struct encode_job){.segments = &rig.segment,
                              .segment_count = 1,
                              .device_layout.is_canonical = true,
                              .output.bytes = pinned + MEMORY_BYTES / 2,
                              .frames = rig.frames};
    gpu_executor_destroy(executor);
    executor = gpu_executor_create(caller.gpu, 1 << 13, false, &failure);
    CHECK_THAT(executor && plan_make(&job.plan, format, settings, &failure), "%s", failure.message);

    const size_t bytes = samples * SAMPLE_BYTES(format);
    uint8_t *device_pcm = caller.memory + caller.bytes - bytes;
    poke(device_pcm, memcpy(pinned, pcm, bytes), bytes);
    rig.segment = (struct segment){.position = UINT64_C(200) * job.plan.span,
                                   .samples = samples,
                                   .pcm = {on_device ? device_pcm : pinned, on_device}};
    CHECK_THAT(gpu_encode_submit(executor, &job, &failure) && is_accepted(), "%s", failure.message);
    rig.flac_bytes = rig.segment.flac_bytes;
    memcpy(rig.flac, rig.segment.flac, rig.flac_bytes);
}
