// What stands for an open file, pipe or device.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// No program that this process starts inherits it.
struct file {
    intptr_t handle; // the system's own
};

// What a function that opens a file returns when it fails.
#define NO_FILE ((struct file){-1})

static inline bool file_is_open(struct file file) {
    return file.handle != NO_FILE.handle;
}
