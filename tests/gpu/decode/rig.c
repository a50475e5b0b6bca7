#include "rig.h"

#include "os/pages.h"

static struct failure failure;

struct rig rig_open(void) {
    struct rig rig = {.caller = caller_open(RIG_BYTES),
                      .cpu = cpu_decoder_create(best_isa()),
                      .pinned = pages_map(RIG_BYTES, RIG_BYTES)};
    CHECK(rig.cpu && rig.pinned);
    CHECK_DONE(gpu_pin(rig.caller.gpu, rig.pinned, RIG_BYTES, &failure));
    // So small that jobs make it grow.
    rig.executor = gpu_executor_create(rig.caller.gpu, 256, true, &failure);
    CHECK_DONE(rig.executor);
    return rig;
}

void rig_close(struct rig *rig) {
    gpu_executor_destroy(rig->executor);
    gpu_unpin(rig->caller.gpu, rig->pinned);
    pages_unmap(rig->pinned, RIG_BYTES);
    cpu_decoder_destroy(rig->cpu);
    caller_close(&rig->caller);
}

bool run_on_gpu(struct gpu_executor *executor, struct decode_job *job, struct failure *problem) {
    return gpu_decode_submit(executor, job, problem) && gpu_decode_wait(executor, job, problem);
}

void rig_clear_device(struct rig *rig, size_t bytes) {
    CHECK(bytes <= RIG_BYTES);
    caller_upload(&rig->caller, memset(rig->pinned, UNTOUCHED, bytes), bytes);
    caller_wait(&rig->caller);
}

size_t clip_frames(struct coded_frame *frames, uint32_t count, struct audio_format format,
                   uint64_t *dice) {
    size_t samples = 0;
    for (struct coded_frame *frame = frames; frame < frames + count; frame++) {
        const uint32_t choice = dice_between(dice, 0, 3);
        frame->skipped = choice == 1 ? dice_between(dice, 0, frame->samples - 1) : 0;
        frame->kept = choice == 0   ? 0
                      : choice == 1 ? dice_between(dice, 1, frame->samples - frame->skipped)
                                    : frame->samples;
        samples += dice_between(dice, 0, 3);
        frame->pcm_offset = (uint32_t)(samples * SAMPLE_BYTES(format));
        samples += frame->kept;
    }
    return samples * SAMPLE_BYTES(format);
}

// Leaves the PCM in the rig's pinned memory.
static void decode_on_gpu(struct rig *rig, struct decode_job *job, bool on_device, size_t bytes) {
    rig_clear_device(rig, bytes);
    job->pcm = (struct buffer){on_device ? rig->caller.memory : rig->pinned, on_device};
    CHECK_DONE(run_on_gpu(rig->executor, job, &failure));
    if (on_device)
        caller_download(&rig->caller, rig->pinned, bytes);
}

uint32_t check_against_cpu(struct rig *rig, struct decode_job job, bool on_device, uint64_t seed) {
    const size_t bytes = job.pcm_bytes + 64; // to see a store past the end
    struct decode_job expected = job;
    expected.pcm = (struct buffer){.bytes = malloc(bytes)};
    expected.verdicts = calloc(job.frame_count, sizeof *job.verdicts);
    job.verdicts = calloc(job.frame_count, sizeof *job.verdicts);
    CHECK(expected.pcm.bytes && expected.verdicts && job.verdicts);
    CHECK_DONE(cpu_decode(rig->cpu, &expected, &failure));
    decode_on_gpu(rig, &job, on_device, bytes);

    uint32_t sound = 0;
    for (uint32_t i = 0; i < job.frame_count; i++) {
        const bool is_sound = frame_is_sound(expected.verdicts[i]);
        const size_t offset = job.frames[i].pcm_offset;
        const size_t kept = job.frames[i].kept * SAMPLE_BYTES(job.format);
        CHECK_THAT(job.verdicts[i] == (is_sound ? expected.verdicts[i] : FRAME_IS_DAMAGED),
                   "seed %d, frame %u: the GPU's verdict is %u, and the CPU's %u", (int)seed, i,
                   job.verdicts[i], expected.verdicts[i]);
        CHECK_THAT(!is_sound ||
                       memcmp(rig->pinned + offset, expected.pcm.bytes + offset, kept) == 0,
                   "seed %d, frame %u: the PCM differs", (int)seed, i);
        memset(rig->pinned + offset, UNTOUCHED, kept);
        sound += is_sound;
    }
    for (size_t i = on_device ? 0 : job.pcm_bytes; i < bytes; i++)
        CHECK_THAT(rig->pinned[i] == UNTOUCHED, "seed %d: byte %zu was written", (int)seed, i);
    free(job.verdicts);
    free(expected.verdicts);
    free(expected.pcm.bytes);
    return sound;
}
