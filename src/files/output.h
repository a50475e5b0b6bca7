// Where one FLAC stream goes: into a draft, or straight into something that cannot be replaced.
#pragma once

#include <stdatomic.h>
#include <sys/stat.h>

#include "files/draft.h"

enum output_kind {
    OUTPUT_FILE,
    OUTPUT_STDOUT,
    OUTPUT_SPECIAL, // a FIFO or a device
};

struct output {
    // Set by output_locate.
    enum output_kind kind;
    const char *path;  // past any symbolic link; for standard output, only a name for messages
    char *link_target; // owns `path` where the name was a link
    bool exists;
    struct stat status; // if it exists

    // Set by output_open.
    int fd;
    bool seekable;
    off_t start; // of the stream: standard output may already hold something
    struct draft draft;
    const atomic_bool *cancelled;
};

// Finds what is at `path`, which is NULL for standard output, and changes nothing.
// Call output_close afterwards, even on failure.
bool output_locate(struct output *output, const char *path, struct failure *failure);

// Whether writing would destroy what is there.
bool output_is_occupied(const struct output *output);

bool output_is_pipe(const struct output *output);

bool output_open(struct output *output, struct draft_options options, const atomic_bool *cancelled,
                 struct failure *failure);

// Unless the output is seekable, `offset` must be where the last write ended.
bool output_write(struct output *output, uint64_t offset, const void *bytes, size_t count,
                  struct failure *failure);

// Ends a stream of so many bytes.
bool output_flush(struct output *output, uint64_t bytes, struct failure *failure);

// Of a stream that is not complete, takes back what can be taken back.
void output_close(struct output *output, bool is_complete);
