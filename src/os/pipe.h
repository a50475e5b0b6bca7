// Pipes, and whatever else is read or written in order and may have to be waited for. Every wait
// ends soon after `*cancelled` is set; `cancelled` may be NULL.
#pragma once

#include <stdatomic.h>

#include "os/status.h"

// A named pipe looks empty until a program has opened its other end. Call this between file_open
// and the first read.
bool pipe_wait_for_sender(struct file pipe, const atomic_bool *cancelled, struct failure *failure);

// Asks for a buffer of so many bytes, so that the two programs take turns less often.
void pipe_enlarge(struct file pipe, size_t bytes);

// Waits for some bytes, and reads up to `count`. `*got` is 0 only at the end.
bool pipe_read(struct file pipe, void *bytes, size_t count, size_t *got,
               const atomic_bool *cancelled, struct failure *failure);

// Ctrl-C also ends the program at the other end, and the pipe may end before this process has
// handled the signal. This waits for the handler, and fails if the handler cancels the run.
bool pipe_check_end_is_no_interrupt(const atomic_bool *cancelled, struct failure *failure);

// Opens a named pipe or a device for writing. It waits for a program to open a pipe's other end.
bool pipe_open_for_writing(struct file *pipe, const char *path, enum file_kind kind,
                           const atomic_bool *cancelled, struct failure *failure);

// Writes all `count` bytes. `name` is for the message.
bool pipe_write(struct file pipe, const char *name, enum file_kind kind, const void *bytes,
                size_t count, const atomic_bool *cancelled, struct failure *failure);
