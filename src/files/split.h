// The plan for splitting a cue sheet's images into tracks. It is whole, and known to fit the audio,
// before any track is written.
#pragma once

#include "files/reel.h"
#include "tags/cue_cuts.h"

struct track {
    const struct cut *cut;
    const struct image *image; // where it begins
    char *output;
};

// All zero is empty.
struct split {
    struct cue_sheet sheet;
    struct cuts cuts;
    struct audio_format format;
    struct image *images;
    struct track *tracks;
    size_t image_count, track_count;
    char reason_to_keep[128]; // why the images may not be deleted; or ""
};

// `paths.input` is a sheet, or else audio that may have one in it; if it has none, the split gets
// no tracks. They go into the folder of `paths.output`. Free the split even after a failure.
bool split_plan(struct split *split, const struct file_run *run, flacuda_file paths,
                struct failure *failure);
void split_free(struct split *split);
