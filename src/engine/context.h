// What lasts from one call to the next: the threads, the job buffers, the GPU and the totals.
#pragma once

#include "encode/cpu/cpu.h"
#include "engine/accelerator.h"
#include "engine/slot.h"

// The kinds of work that a thread does, in the order that a job meets them.
enum stage {
    STAGE_OPEN,
    STAGE_READ,
    STAGE_HASH,
    STAGE_ENCODE,
    STAGE_SUBMIT,
    STAGE_COLLECT,
    STAGE_VERIFY,
    STAGE_WRITE,
    STAGE_CLOSE,
    STAGE_COUNT
};

struct worker {
    flacuda_context *context;
    struct thread thread;
    // Each is created at its first use.
    struct cpu_encoder *encoder;
    struct verifier *verifier;
};

struct flacuda_context {
    flacuda_context_options options; // with the real number of threads
    unsigned processors;             // how many of those can run at once
    enum isa isa;
    atomic_bool cancelled;

    // Held for the whole of a call.
    struct lock turn;

    // Guards what follows, and the run. It is held only to move work between queues.
    struct lock lock;
    struct condition wake_worker, wake_caller;
    struct run *run;
    bool closing;

    // Threads start only when there is work that none is free for.
    struct worker *workers;
    unsigned workers_started, workers_wanted, workers_asleep;

    struct slot_pool slots;
    struct accelerator accelerator;

    uint64_t cpu_pcm_bytes, gpu_pcm_bytes;
    double seconds_in[STAGE_COUNT], seconds_waiting_for[STAGE_COUNT];
};

// Waits for this call's turn. It fails, without the turn, on a pending flacuda_cancel.
bool context_begin_call(flacuda_context *context, struct failure *failure);
// Ends the turn. Returns `ok`, unless a flacuda_cancel came meanwhile.
bool context_end_call(flacuda_context *context, bool ok, struct failure *failure);
