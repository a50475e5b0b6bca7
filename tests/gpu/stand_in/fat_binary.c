// Linked into tests where there is no nvcc. The stand-in ignores the fat binary, so any will do.
#include <stdlib.h>

#include "gpu/fat_binary.h"

const struct gpu_fat_binary *__wrap_gpu_fat_binary(void) {
    static const struct gpu_fat_binary none, pretence = {"", 11, 75};
    return getenv("FLACUDA_STAND_IN") ? &pretence : &none;
}
