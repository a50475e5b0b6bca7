// What the tests of the GPU's decoder share: an executor, and the CPU's decoder to hold it to.
#pragma once

#include "../caller.h"
#include "decode/cpu/decoder.h"
#include "frame_writer.h"
#include "gpu/decode_job.h"

enum { RIG_BYTES = 4 << 20, UNTOUCHED = 0x5A };

#define CHECK_DONE(call) CHECK_THAT(call, "failed: %s", failure.message)

struct rig {
    struct caller caller; // its memory has RIG_BYTES
    struct gpu_executor *executor;
    struct cpu_decoder *cpu;
    uint8_t *pinned; // RIG_BYTES
};

// Exits as skipped if there is no GPU.
struct rig rig_open(void);
void rig_close(struct rig *rig);

bool run_on_gpu(struct gpu_executor *executor, struct decode_job *job, struct failure *failure);

// Sets the first bytes of the caller's memory to UNTOUCHED.
void rig_clear_device(struct rig *rig, size_t bytes);

// Gives each frame a range to keep, often all or nothing, and a place with a gap before it.
// Returns the bytes of PCM.
size_t clip_frames(struct coded_frame *frames, uint32_t count, struct audio_format format,
                   uint64_t *dice);

// Decodes a job, less its `pcm` and `verdicts`, on both back ends. They must agree on the verdicts
// and on the sound frames' PCM. With the PCM on the device, no other byte of it may change.
// Returns how many frames are sound.
uint32_t check_against_cpu(struct rig *rig, struct decode_job job, bool on_device, uint64_t seed);
