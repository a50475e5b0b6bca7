// Catches the files of which libsndfile would give too few samples, or wrong ones, with no error.
#pragma once

#include "input/libsndfile.h"

// `file` reads `bytes`, and is at its first sample before and after.
bool other_check(SNDFILE *file, const struct sound_bytes *bytes, const SF_INFO *info,
                 struct report *report, struct failure *failure);
