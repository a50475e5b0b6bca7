#pragma once

#include <cstdio>
#include <cstdlib>

// A bug in the caller ends the process. As an error code, `auto` would hide it by falling back.
inline void require(bool condition, const char *otherwise) {
    if (!condition) {
        std::fprintf(stderr, "stand-in libcuda: %s\n", otherwise);
        std::abort();
    }
}
