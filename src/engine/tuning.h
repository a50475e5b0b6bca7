// The numbers that trade speed against memory. None of them changes a byte of the output.
#pragma once

#include <stddef.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

// ---- Jobs ----

// With its output, a CPU job fits one huge page and a core's cache. Slow levels get smaller ones.
#define CPU_JOB_BYTES (896 * KIB)
// A GPU job must outweigh its launches, and at the slow levels a few must fill the GPU.
#define GPU_JOB_BYTES (8 * MIB)
// At the levels that cost no more than this, the host sets the pace, and smaller jobs keep more of
// its work in the caches.
#define QUICK_GPU_JOB_BYTES (4 * MIB)
enum { QUICK_CPU_COST = 150 };
// A segment must outweigh the system calls that read and write it.
#define MIN_SEGMENT_BYTES (128 * KIB)
// A thread writes no more of a finished job than this, so that others can share it.
#define WRITE_TASK_BYTES (1 * MIB)
// A streaming encoder gathers this much PCM before it sets the threads to work.
#define STREAM_BUFFER_BYTES (16 * MIB)

// What all job buffers together may take, with the CPU's toolkits.
#define CPU_POOL_BYTES (160 * MIB)
#define GPU_POOL_BYTES (1024 * MIB)

enum {
    // More would find no job buffer, and each has scratch memory of its own.
    MAX_THREADS = 64,
    MAX_JOB_SEGMENTS = 64,
    // A thread has one job in hand while another waits for the GPU, the hash or its turn to write.
    JOBS_PER_THREAD = 2,
    SPARE_JOBS = 6,
    MAX_EXECUTORS = 10,
};

// ---- Streams ----

enum {
    // Streams being read at once: enough to fill the MD5 lanes of every thread that is hashing.
    STREAMS_PER_THREAD = 6,
    MIN_STREAMS = 32,
    MAX_STREAMS = 256,
    // Those, and the ones whose last jobs are still under way.
    MAX_OPEN_STREAMS = 400,
    // With no more than these left, ending together matters more than full lanes.
    LAST_STREAMS = 48,
    // Segments of one stream that may wait for its taps: enough that those never wait for them.
    TAP_READ_AHEAD = 4,
};

// No more streams open while the pictures and tags of those already open pass this.
#define MAX_HELD_BY_STREAMS (16 * MIB)

// ---- When `auto` starts the GPU ----

// Bytes of PCM a second, at the default level.
#define CPU_THREAD_RATE 190e6
#define GPU_RATE 45e9
#define HOST_THREAD_RATE 900e6 // reading, hashing and writing
#define VERIFY_THREAD_RATE 200e6
#define MD5_STREAM_RATE 450e6

enum { DECODE_CPU_COST = 40 }; // in hundredths of encoding at that level

#define GPU_LATENCY_SECONDS 0.5e-3 // of one job
#define GPU_START_SECONDS 0.3      // the CPU works meanwhile
#define GPU_COST_SECONDS 0.15      // pinning, and tearing down at exit
// Many short runs, or one of unknown length, start it once it would have saved this much.
#define GPU_PATIENCE_SECONDS 1.0

// A list's size is guessed from this many of its streams.
enum { STREAMS_TO_ESTIMATE = 8 };
