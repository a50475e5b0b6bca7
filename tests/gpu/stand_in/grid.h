// Runs a kernel's thread blocks in turn, each thread as a fiber that goes on until it must wait for
// others. Lanes are never in lockstep, so code that lacks a barrier goes wrong. One grid runs at a
// time. As everywhere in the stand-in, the names are CUDA's: a block is a group of threads.
#pragma once

#include <cstdint>
#include <functional>

struct Coordinate {
    unsigned x;
};
extern Coordinate threadIdx, blockIdx, blockDim, gridDim;

constexpr int warpSize = 32;
constexpr unsigned MAX_BLOCK_THREADS = 1024;

void run_grid(unsigned blocks, unsigned threads, const std::function<void()> &kernel);

// Waits for the rest of the block. Returns how many threads voted true.
unsigned meet_block(bool vote);

struct WarpMeeting {
    uint64_t values[warpSize];
    uint32_t present;
};

// Waits for the rest of the warp. Returns what each lane brought, valid until the next meeting.
const WarpMeeting &meet_warp(uint32_t mask, uint64_t value);
