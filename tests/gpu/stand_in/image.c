// Linked into tests where there is no nvcc. The stand-in ignores the fat binary, so any will do.
#include <stdlib.h>

#include "gpu/image.h"

const struct gpu_image *gpu_image(void) {
    static const struct gpu_image none, pretence = {"", 11, 75};
    return getenv("FLACUDA_STAND_IN") ? &pretence : &none;
}
