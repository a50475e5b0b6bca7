// The compiled kernels, embedded in the library.
#pragma once

struct gpu_image {
    const void *fat_binary; // NULL in a build without kernels
    int cuda_major;         // of the toolkit that compiled it
    int oldest_capability;  // 75 is compute capability 7.5
};

const struct gpu_image *gpu_image(void);
