// How the warps of a group that decodes pass samples on. A tile is a few samples of each of the
// group's subframes. In each step one tile is parsed, the one before it is predicted, and the one
// before that is stored.
#pragma once

#include <type_traits>

#include "decode/device_job.h"
#include "warp.cuh"

namespace decoder {

enum { TILE = 32 }; // samples
enum tile_stage { PARSING, PREDICTING, STORING, TILE_STAGES };

template <class Value> struct tile_ring {
    // The odd length puts a column's values in different banks.
    Value values[TILE_STAGES][WARP][TILE + 1];

    // A subframe's part of the tile that begins with sample `first`.
    MEMBER Value *row(uint32_t first, uint32_t subframe) {
        return values[first / TILE % TILE_STAGES][subframe];
    }
};

// Waits for the group's other warps, which are in other code.
PORTABLE void end_step() {
    __barrier_sync(0);
}

// Calls `work` with the first sample of each tile, in the step in which that tile is at `stage`.
template <class Work> PORTABLE void for_each_tile(tile_stage stage, uint32_t samples, Work work) {
    const uint32_t tiles = DIVIDE_UP(samples, TILE);
    ROLLED
    for (uint32_t step = 0; step < tiles + TILE_STAGES; step++) {
        end_step();
        if (step - stage < tiles)
            work((step - stage) * TILE);
    }
}

// A frame as a thread of such a group sees it. It has no samples if there is nothing to decode.
struct group_frame {
    located_frame *located;
    uint32_t samples;

    MEMBER group_frame(const device_job &job, uint32_t index_in_group) {
        const uint32_t index = blockIdx.x * FRAMES_PER_GROUP(job.format) + index_in_group;
        located = &job.located[LESSER(index, job.frame_count - 1)];
        const bool is_wanted = index_in_group < FRAMES_PER_GROUP(job.format) &&
                               index < job.frame_count && located->coded.kept &&
                               !located->is_damaged;
        samples = is_wanted ? located->coded.samples : 0;
    }

    // Only after the first step, by when every thread has read the flag.
    MEMBER void damage_if(bool is_damaged) const {
        if (samples && is_damaged)
            located->is_damaged = true;
    }
};

// Collects, in one word, whether values fit a depth.
template <class Value> struct depth_check {
    typedef std::make_unsigned_t<Value> Bits;
    Bits half, seen = 0;

    MEMBER explicit depth_check(uint32_t depth) : half(Bits{1} << (depth - 1)) {
    }

    MEMBER void add(Value value) {
        seen |= (Bits)value + half;
    }

    MEMBER bool has_misfit() const {
        return seen >> 1 >= half;
    }
};

} // namespace decoder
