#include "kernels.h"

#include <vector>

#include "shim.h"

#include "kernels.cu"

template <class Argument>
static std::function<void()> bind_argument(void (*kernel)(Argument), const void *argument) {
    return [kernel, copy = *static_cast<const Argument *>(argument)] { kernel(copy); };
}

CUfunc_st *find_kernel(const char *name) {
#define LISTED_KERNEL(kernel)                                                                      \
    {#kernel, [](const void *argument) { return bind_argument(kernel, argument); }},
    static std::vector<CUfunc_st> kernels = {
#include "kernel_list.inc"
    };
    for (CUfunc_st &kernel : kernels) {
        if (strcmp(kernel.name, name) == 0)
            return &kernel;
    }
    return nullptr;
}
