#include "gpu/fat_binary.h"

#ifdef FAT_BINARY_PATH

// cuobjdump looks for kernels in a section of this name.
__asm__(".pushsection .nv_fatbin, \"a\"\n"
        ".balign 16\n"
        ".globl flacuda_fat_binary\n"
        ".hidden flacuda_fat_binary\n"
        "flacuda_fat_binary: .incbin \"" FAT_BINARY_PATH "\"\n"
        ".popsection");
extern const char flacuda_fat_binary[] __attribute__((visibility("hidden")));

const struct gpu_fat_binary *gpu_fat_binary(void) {
    static const struct gpu_fat_binary built = {flacuda_fat_binary, CUDA_MAJOR, OLDEST_CAPABILITY};
    return &built;
}

#else

// Weak, so that tests on the stand-in driver, which brings its own kernels, need no nvcc.
__attribute__((weak)) const struct gpu_fat_binary *gpu_fat_binary(void) {
    static const struct gpu_fat_binary none;
    return &none;
}

#endif
