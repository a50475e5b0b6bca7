// A context's GPU: whether it is worth starting, its start, and its pool of executors.
#pragma once

#include <stdatomic.h>

#include "engine/tuning.h"
#include "gpu/gpu.h"
#include "os/thread.h"

enum accelerator_state {
    ACCELERATOR_OFF,
    ACCELERATOR_WANTED, // the calling thread of the run is to start it
    ACCELERATOR_STARTING,
    ACCELERATOR_READY,
    ACCELERATOR_FAILED, // `auto` sends it no more jobs
};

// The starter thread takes no lock: it sets `gpu` or `problem`, and then publishes that by changing
// `state`. During a run, workers set WANTED, or FAILED and `problem`, under the context's lock.
// `starter` belongs to the call that has the turn. The lock also guards the forecast and the choice
// of executors. An executor itself belongs to the job that has taken it.
struct accelerator {
    int device;
    _Atomic enum accelerator_state state;
    struct gpu *gpu;        // set before the state becomes READY
    struct failure problem; // set before the state becomes FAILED
    struct thread starter;
    bool starter_joinable;
    double seconds_forgone; // what a running GPU would have saved so far

    struct gpu_executor *executors[MAX_EXECUTORS]; // each created at its first use
    uint32_t free_executors;                       // a bit for each
    unsigned executor_count;                       // falls if the device is short of memory
};

void accelerator_init(struct accelerator *accelerator, int device);
void accelerator_close(struct accelerator *accelerator);

// Starts the GPU on a thread of its own, and returns at once. Call it without the context's lock.
void accelerator_start(struct accelerator *accelerator);
// Waits for a start that is under way.
void accelerator_settle(struct accelerator *accelerator);
// Makes `gpu` valid, or fails. Not for use during a run.
bool accelerator_open(struct accelerator *accelerator, struct failure *failure);
void accelerator_give_up(struct accelerator *accelerator, const struct failure *failure);

// An executor must be free. The lowest is taken, so that no more are created than are needed.
unsigned accelerator_take_executor(struct accelerator *accelerator);
void accelerator_return_executor(struct accelerator *accelerator, unsigned executor);
// Gives the executors that the device had no room for another try. None may be in use.
void accelerator_restore_executors(struct accelerator *accelerator);

// Sums over streams, in bytes of PCM.
struct workload {
    double bytes;
    double weighted_bytes; // by the plan's cpu_cost
    double verified_bytes;
    double longest_hashed; // the greatest, not a sum
};

// What a GPU that was already running would save on this work.
double accelerator_saving(const struct workload *work, unsigned processors);
// Whether to start it now, with this work in sight.
bool accelerator_pays(const struct accelerator *accelerator, const struct workload *work,
                      unsigned processors);
