// Groups a run's errands into the albums that share a ReplayGain.
#pragma once

#include "files/errands.h"

// Also gives every album room for its members' loudness. It does nothing unless the run measures.
bool form_gain_albums(struct errands *all, const struct file_run *run, struct failure *failure);
