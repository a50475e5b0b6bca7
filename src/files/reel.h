// Reads a cue sheet's images as if they were joined, with one of them open at a time.
#pragma once

#include "container/input.h"
#include "files/file_run.h"
#include "files/input_file.h"

// One of a sheet's audio files.
struct image {
    char *path;
    struct file_status status; // from before the first read
    uint64_t start, end;       // among the samples of all the sheet's images
};

// The owner sets the first two fields, and zeroes the rest.
struct reel {
    const struct file_run *run;
    const struct image *image; // the one that is being read; the others follow it
    struct input_file file;
    struct input *input;
};

// Opens any file as the run's inputs are opened. Call reel_close afterwards, even on failure.
bool reel_open(struct reel *reel, const char *path, struct failure *failure);
void reel_close(struct reel *reel);

// Reads exactly these samples. Positions only move forward.
bool reel_read(struct reel *reel, uint64_t position, size_t samples, uint8_t *pcm,
               struct failure *failure);

// Fails unless the open file is as the image was when its sheet was read.
bool image_check_unchanged(const struct image *image, const struct input_file *file,
                           struct failure *failure);
