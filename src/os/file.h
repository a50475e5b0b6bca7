// Open files: reading and writing them by offset, and getting their bytes onto the disk.
#pragma once

#include <stddef.h>

#include "os/error.h"
#include "os/handle.h"

// These two belong to the program, and must not be closed.
struct file file_standard_input(void);
struct file file_standard_output(void);

// Opens for reading, and never waits. It fails with OS_ERROR_LOCKED where a server such as Samba
// holds a lease on the file. Before reading a pipe, call pipe_wait_for_sender.
struct file file_open(const char *path);
// The same, but it waits for a lease to end. That wait cannot be cancelled.
struct file file_open_waiting(const char *path);

// Sets `*file` to NO_FILE, which it may be already.
void file_close(struct file *file);

// How many more files this process may open. It stops counting at `enough`.
unsigned count_free_descriptors(unsigned enough);

// These two move exactly `count` bytes. Several threads may call them on one file at once.
bool file_read_at(struct file file, uint64_t offset, void *bytes, size_t count,
                  struct failure *failure);
bool file_write_at(struct file file, uint64_t offset, const void *bytes, size_t count);

// Where the next read or write without an offset would go. A pipe has no such position.
bool file_get_position(struct file file, uint64_t *position);
void file_set_position(struct file file, uint64_t position);

// Whether every write goes to the end of the file, whatever its offset.
bool file_appends(struct file file);

bool file_truncate(struct file file, uint64_t bytes);

// Fails if an earlier write has failed, which a network file system does not report at once.
bool file_check_writes(struct file file);

// Makes the contents last through a power cut. Where the system allows, later reads come from the
// disk, not from the cache.
bool file_sync(struct file file);
