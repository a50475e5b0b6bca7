// The Windows side of os/system.h. It does without windows.h, whose macros would reach every file.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CUDA_DRIVER_NAME "nvcuda.dll"

// Windows takes this many UTF-16 units. We take as many bytes, since paths lie on callers' stacks.
enum { PATH_BYTES = 32768 };

struct thread {
    void *handle;
    void *(*run)(void *);
    void *argument;
};

// These hold an SRWLOCK, a CONDITION_VARIABLE and an INIT_ONCE.
struct lock {
    void *state;
};

struct condition {
    void *state;
};

struct once {
    void *state;
};

// clang-format off
#define LOCK_INITIALIZER {NULL}
#define BRIEF_LOCK_INITIALIZER {NULL} // every lock spins before it sleeps
#define ONCE_INITIALIZER {NULL}
// clang-format on

// A user or a group: room for the longest SID, filled up with zeros.
struct trustee {
    uint32_t sid[17];
};

struct access_entry {
    struct trustee trustee;
    uint32_t rights;
    bool denies;
    bool is_inherited; // from the file's folder
};

// With no entries, it lets in this process's user alone.
struct access {
    bool is_read_only;
    size_t count;
    struct access_entry entries[64];
};

struct permissions {
    struct access limit;
    bool is_encrypted;
};

// cuobjdump looks for kernels in a section of this name.
#define EMBED_KERNELS(symbol, path)                                                                \
    __asm__(".section .nv_fatb, \"dr\"\n"                                                          \
            ".balign 16\n"                                                                         \
            ".globl " #symbol "\n" #symbol ": .incbin \"" path "\"\n"                              \
            ".text");                                                                              \
    extern const char symbol[]
