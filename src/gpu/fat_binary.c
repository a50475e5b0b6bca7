#include "gpu/fat_binary.h"

#include "os/system.h"

#ifdef FAT_BINARY_PATH

EMBED_KERNELS(embedded_kernels, FAT_BINARY_PATH);

const struct gpu_fat_binary *gpu_fat_binary(void) {
    static const struct gpu_fat_binary built = {embedded_kernels, CUDA_MAJOR, OLDEST_CAPABILITY};
    return &built;
}

#else

const struct gpu_fat_binary *gpu_fat_binary(void) {
    static const struct gpu_fat_binary none;
    return &none;
}

#endif
