// Turns the caller's list into errands. Those of a cue sheet are an album.
#pragma once

#include "files/errand.h"

// All zero is empty.
struct errands {
    struct errand *errands;
    flacuda_file *files; // each output with its input
    size_t count, file_count;
    struct album *albums; // the first
};

// Also gives the run its files. Free the errands even after a failure.
bool errands_plan(struct errands *errands, struct file_run *run, struct failure *failure);
// The errands own it. Returns NULL on failure.
struct album *errands_add_album(struct errands *all, size_t count, struct failure *failure);
void errands_free(struct errands *errands);
