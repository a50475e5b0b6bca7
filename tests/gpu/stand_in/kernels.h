// The kernels of cuda/, compiled for the host.
#pragma once

#include <functional>

struct CUfunc_st {
    const char *name;
    // Copies the argument, as a launch does, and returns what each thread runs.
    std::function<void()> (*bind)(const void *argument);
};

// Returns null if there is none of that name.
CUfunc_st *find_kernel(const char *name);
