// The host's table of kernels against the kernels that cuda/ defines: each is listed once, and
// nothing else is.
#include "gpu/kernel_table.h"

#include <string.h>

#include "base/portable.h"
#include "check.h"

// The stand-in's build finds these in the preprocessed source.
#define LISTED_KERNEL(name) #name,
static const char *const defined[] = {
#include "kernel_list.inc"
};

static bool is_defined(const char *name) {
    for (size_t i = 0; i < COUNT_OF(defined); i++)
        if (strcmp(defined[i], name) == 0)
            return true;
    return false;
}

static int times_listed(const char *name) {
    int times = 0;
    for (enum gpu_kernel kernel = 0; kernel < GPU_KERNEL_COUNT; kernel++)
        times += strcmp(gpu_kernel_name(kernel), name) == 0;
    return times;
}

int main(void) {
    for (enum gpu_kernel kernel = 0; kernel < GPU_KERNEL_COUNT; kernel++)
        CHECK_THAT(is_defined(gpu_kernel_name(kernel)),
                   "kernel_table.h lists %s, which is in no file that cuda/kernels.cu includes",
                   gpu_kernel_name(kernel));
    for (size_t i = 0; i < COUNT_OF(defined); i++)
        CHECK_THAT(times_listed(defined[i]) == 1, "kernel_table.h lists %s %d times", defined[i],
                   times_listed(defined[i]));
}
