// An errand is one thing for a run to do. A file that the caller lists is one errand, but a cue
// sheet is one for each of its tracks and images.
#pragma once

#include "files/split.h"
#include "pcm/loudness.h"

// Errands that end together: none is published, and no input deleted, before all are finished.
struct album {
    size_t count;
    atomic_size_t finished;
    struct conversion **members; // those that wait for the rest
    struct loudness *loudness;   // of each member; NULL unless the album gets ReplayGain
    struct split *split;         // or NULL
    struct album *next;
};

struct errand {
    size_t listed; // in the caller's array
    size_t file;   // among the run's files
    bool is_copy;
    // A failure or a skip that is known already, and is all that there is to report; or NULL.
    struct failure *ending;
    struct album *album; // or NULL
    size_t place;        // in the album

    // Of a split, each errand has one of these. An image is only checked, and perhaps deleted.
    const struct track *track;
    const struct image *image;
};
