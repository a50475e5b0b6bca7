// The POSIX side of os/system.h.
#pragma once

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

#define CUDA_DRIVER_NAME "libcuda.so.1"

enum { PATH_BYTES = 4096 };

struct thread {
    pthread_t handle;
};

struct lock {
    pthread_mutex_t mutex;
};

struct condition {
    pthread_cond_t variable;
};

struct once {
    pthread_once_t control;
};

// clang-format off
#define LOCK_INITIALIZER {PTHREAD_MUTEX_INITIALIZER}
#define BRIEF_LOCK_INITIALIZER {PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP}
#define ONCE_INITIALIZER {PTHREAD_ONCE_INIT}
// clang-format on

struct access {
    uint32_t mode, owner, group;
    size_t list_bytes; // 0 if there is no list
    uint8_t list[4096];
};

struct permissions {
    uint32_t mode;
};

// cuobjdump looks for kernels in a section of this name.
#define EMBED_KERNELS(symbol, path)                                                                \
    __asm__(".pushsection .nv_fatbin, \"a\"\n"                                                     \
            ".balign 16\n"                                                                         \
            ".globl " #symbol "\n"                                                                 \
            ".hidden " #symbol "\n" #symbol ": .incbin \"" path "\"\n"                             \
            ".popsection");                                                                        \
    extern const char symbol[] __attribute__((visibility("hidden")))
