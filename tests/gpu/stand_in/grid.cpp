#include "grid.h"

#include "fiber.h"
#include "misuse.h"
#include "system.h"

Coordinate threadIdx, blockIdx, blockDim, gridDim;

namespace {

// Not a power of two, so that the stacks' tops do not share cache sets.
constexpr size_t STACK_BYTES = 128 * 1024 + 320;

// Each of the masks has a bit for each lane.
struct Warp {
    uint32_t alive, runnable;
    uint32_t waiting;
    // A lane may reach the next meeting while others still read the last.
    WarpMeeting meetings[2];
    unsigned next_meeting;
};

struct {
    Warp warps[MAX_BLOCK_THREADS / warpSize];
    unsigned warp_count;
    unsigned alive, waiting;
    unsigned votes, last_votes;
    const std::function<void()> *kernel;
} block;

Fiber launcher, fibers[MAX_BLOCK_THREADS];
alignas(16) char stacks[MAX_BLOCK_THREADS][STACK_BYTES];

Warp &this_warp() {
    return block.warps[threadIdx.x / warpSize];
}

uint32_t this_lane() {
    return 1U << threadIdx.x % warpSize;
}

// Odd blocks run their threads from the last, so that a race shows whichever way it goes.
Fiber &choose_next() {
    const bool backwards = blockIdx.x % 2 != 0;
    unsigned warp = threadIdx.x / warpSize;
    for (unsigned tried = 0; tried < block.warp_count; tried++) {
        if (const uint32_t lanes = block.warps[warp].runnable) {
            const int lane = backwards ? 31 - __builtin_clz(lanes) : __builtin_ctz(lanes);
            threadIdx.x = warp * warpSize + lane;
            return fibers[threadIdx.x];
        }
        warp = (warp + (backwards ? block.warp_count - 1 : 1)) % block.warp_count;
    }
    require(block.alive == 0, "deadlock: the lanes of a warp wait at different kinds of barrier");
    return launcher;
}

void yield() {
    Fiber &self = fibers[threadIdx.x];
    Fiber &next = choose_next();
    if (&next != &self)
        self.switch_to(next);
}

void release_warp_if_complete(Warp &warp) {
    if (warp.waiting != warp.alive || warp.alive == 0)
        return;
    warp.meetings[warp.next_meeting].present = warp.runnable = warp.alive;
    warp.waiting = 0;
    warp.next_meeting ^= 1;
}

void release_block_if_complete() {
    if (block.waiting != block.alive)
        return;
    for (unsigned i = 0; i < block.warp_count; i++)
        block.warps[i].runnable = block.warps[i].alive;
    block.last_votes = block.votes;
    block.waiting = block.votes = 0;
}

void run_thread() {
    (*block.kernel)();
    Warp &warp = this_warp();
    warp.alive &= ~this_lane();
    warp.runnable &= ~this_lane();
    block.alive--;
    release_warp_if_complete(warp);
    release_block_if_complete();
    yield();
}

void run_block() {
    const unsigned threads = blockDim.x;
    block.alive = threads;
    block.warp_count = (threads + warpSize - 1) / warpSize;
    for (unsigned i = 0; i < block.warp_count; i++) {
        const unsigned lanes = threads - i * warpSize;
        block.warps[i].runnable = block.warps[i].alive = lanes < warpSize ? (1U << lanes) - 1 : ~0U;
    }
    for (unsigned i = 0; i < threads; i++)
        fibers[i].prepare(stacks[i], STACK_BYTES, run_thread);
    threadIdx.x = blockIdx.x % 2 != 0 ? threads - 1 : 0;
    launcher.switch_to(choose_next());
}

} // namespace

void run_grid(unsigned blocks, unsigned threads, const std::function<void()> &kernel) {
    fill_shared_memory('\xC5');
    block.kernel = &kernel;
    gridDim.x = blocks;
    blockDim.x = threads;
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++)
        run_block();
}

unsigned meet_block(bool vote) {
    this_warp().runnable &= ~this_lane();
    block.waiting++;
    block.votes += vote;
    release_block_if_complete();
    yield();
    return block.last_votes;
}

const WarpMeeting &meet_warp(uint32_t mask, uint64_t value) {
    Warp &warp = this_warp();
    require((warp.alive & ~mask) == 0, "only warp operations with a full mask are supported");
    WarpMeeting &meeting = warp.meetings[warp.next_meeting];
    meeting.values[threadIdx.x % warpSize] = value;
    warp.runnable &= ~this_lane();
    warp.waiting |= this_lane();
    release_warp_if_complete(warp);
    yield();
    return meeting;
}
