// What lasts from one call to the next: the threads, the job buffers, the GPU and the totals.
#pragma once

#include "decode/verify.h"
#include "decode/workspace.h"
#include "encode/cpu/cpu.h"
#include "engine/accelerator.h"
#include "engine/job_pool.h"
#include "gpu/encode_job.h"
#include "os/lock.h"

// The kinds of work that a thread does, in the order that a job meets them.
enum stage {
    STAGE_OPEN,
    STAGE_READ,
    STAGE_DECODE,
    STAGE_ACCEPT,
    STAGE_TAP,
    STAGE_LONE_TAP,
    STAGE_ENCODE,
    STAGE_SUBMIT,
    STAGE_COLLECT,
    STAGE_VERIFY,
    STAGE_WRITE,
    STAGE_GPU_TAP,
    STAGE_CLOSE,
    STAGE_COUNT
};

// What a thread needs to work on a job with the CPU. With large frames or at high levels, it takes
// several times the memory of the job. Each tool is created at its first use.
struct toolkit {
    struct cpu_decoder *decoder;
    struct cpu_encoder *encoder;
    struct verifier *verifier;
};

struct worker {
    flacuda_context *context;
    struct thread thread;
    struct toolkit toolkit;
    bool uses_toolkit; // if not, whoever holds the context's lock may take it
};

struct flacuda_context {
    flacuda_context_options options; // with the real number of threads
    unsigned processors;             // how many of those can run at once
    enum isa isa;
    unsigned tap_width; // how many streams MD5 takes in the time of one
    atomic_bool cancelled;

    // Held for the whole of a call, so that calls take turns. Between calls nothing below changes,
    // but for a GPU that is still starting, and `workspace`, which small calls trade under `lock`.
    struct lock turn;

    // Guards the run's queues and counts, and the fields below; accelerator.h says which of its
    // own. It does not cover the data of a job, a stream or a worker: whoever has the task owns
    // that.
    struct lock lock;
    struct condition wake_worker, wake_caller;
    struct run *run;
    bool closing;

    // Threads start only when there is work that none is free for.
    struct worker *workers;
    unsigned workers_started, workers_wanted, workers_asleep;

    struct job_pool jobs;
    struct decode_workspace workspace; // lent to calls that are too small for the engine
    struct accelerator accelerator;

    // `lock` guards these during a run, and `turn` between runs.
    uint64_t cpu_pcm_bytes, gpu_pcm_bytes;
    double seconds_in[STAGE_COUNT], seconds_waiting_for[STAGE_COUNT];
};

// `options` must be valid. Returns NULL on failure.
flacuda_context *context_create(flacuda_context_options options, struct failure *failure);
void context_destroy(flacuda_context *context);

// The context's GPU, whatever its back end, opened if need be. Not for use during a run.
struct gpu *context_gpu(flacuda_context *context, struct failure *failure);

// Waits until no other call is using the context, and takes it. If a flacuda_cancel is pending,
// this fails and leaves the context free.
bool context_begin_call(flacuda_context *context, struct failure *failure);
// Frees the context for the next call. Returns `ok`, unless a flacuda_cancel came meanwhile.
bool context_end_call(flacuda_context *context, bool ok, struct failure *failure);
