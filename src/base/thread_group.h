// The shape of a kernel's launch, which the host and the kernels must agree on. A group is what
// CUDA calls a thread block: here "block" means FLAC's.
#pragma once

enum {
    WARP = 32, // lanes
    WARPS_PER_GROUP = 4,
    GROUP = WARP * WARPS_PER_GROUP, // threads, unless a kernel has a size of its own
};
