// Catches the files of which libsndfile would give too few samples, or wrong ones, with no error.
#pragma once

#include "input/libsndfile.h"

// `file` reads `bytes`, and is at its first sample before and after. Tags that follow what its
// header counts are read on the way.
bool other_check(struct input *input, SNDFILE *file, const struct sound_bytes *bytes,
                 const SF_INFO *info, struct failure *failure);
