// Where an output's bytes go: into a draft, or straight to standard output, a pipe or a device.
#pragma once

#include <stdatomic.h>

#include "container/writer.h"
#include "files/draft.h"

enum output_kind {
    OUTPUT_FILE,
    OUTPUT_STDOUT,
    OUTPUT_SPECIAL, // a named pipe or a device
};

struct output {
    // Set by output_locate.
    enum output_kind kind;
    const char *path;  // past any symbolic link; for standard output, only a name for messages
    char *link_target; // owns `path` where the given name was a link
    bool exists;
    struct file_status status; // if the output exists

    // Set by output_open.
    struct file file;
    bool seekable;
    uint64_t start; // where offset 0 lies in `file`: standard output may already hold something
    struct draft draft;
    const atomic_bool *cancelled;
};

// An output that is safe to close before it has been located.
#define NO_OUTPUT ((struct output){.kind = OUTPUT_FILE, .file = NO_FILE, .draft.file = NO_FILE})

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

// The open output, for a writer.
struct sink output_as_sink(struct output *output);

// Throws away all that was written to a draft.
bool output_start_again(struct output *output, struct failure *failure);

// Call after the last write, with the output's length.
bool output_flush(struct output *output, uint64_t bytes, struct failure *failure);

// If the output is not complete, this removes what was written, where that is possible.
void output_close(struct output *output, bool is_complete);
