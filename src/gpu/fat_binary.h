// The compiled kernels, embedded in the library.
#pragma once

struct gpu_fat_binary {
    const void *bytes;     // NULL in a build without kernels
    int cuda_major;        // of the toolkit that compiled it
    int oldest_capability; // 75 is compute capability 7.5
};

const struct gpu_fat_binary *gpu_fat_binary(void);
