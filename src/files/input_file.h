// An input as a file: opening it, and noticing that it has changed.
#pragma once

#include <stdatomic.h>

#include "os/status.h"

// All zero is safe to close.
struct input_file {
    const char *path; // NULL for standard input
    struct file file;
    bool is_missing;
    struct file_status status; // from before the first read
};

// Call input_file_close afterwards, even on failure.
bool input_file_open(struct input_file *input, const char *path, struct failure *failure);
void input_file_close(struct input_file *input);

// Opens a closed input again, if it is a file with a name. Fails if it has changed.
bool input_file_reopen(struct input_file *input, struct failure *failure);

// Call before the first read. It returns at once, unless the input is a named pipe or a device.
bool input_file_wait(const struct input_file *input, const atomic_bool *cancelled,
                     struct failure *failure);

// Whether the input is a regular file that was given by name.
bool input_file_is_named(const struct input_file *input);

// Whether the input was named through a symbolic link, or has other hard links.
bool input_file_is_linked(const struct input_file *input);

// Fails if the input's size or modification time has changed.
bool input_file_check_unchanged(const struct input_file *input, struct failure *failure);

// Fails if anything at all was done to the input, or if `path` no longer names it.
bool input_file_check_untouched(const struct input_file *input, const char *path,
                                struct failure *failure);
